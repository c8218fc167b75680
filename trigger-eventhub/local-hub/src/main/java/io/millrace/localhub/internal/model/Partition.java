package io.millrace.localhub.internal.model;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A log and its readers, among whom the service's epoch rules decide. */
public final class Partition {
    private static final int MAX_READERS_WITHOUT_EPOCH = 5;

    public interface Reader {
        String group();

        String name();

        OptionalLong epoch();

        void eventsArrived();

        /** Tells the reader that it has been removed. */
        void evicted(HubException reason);
    }

    private final EventLog log;
    private final List<Reader> readers = new ArrayList<>();

    Partition(EventLog log) {
        this.log = log;
    }

    public EventLog log() {
        return log;
    }

    public void append(List<WireEvent> events, @Nullable String key, Instant now) {
        log.append(events, key, now);
        readers.forEach(Reader::eventsArrived);
    }

    public EventLog.Cursor attach(Reader newcomer, StartPosition start) {
        refuseIfPastTheEnd(start);
        List<Reader> rivals = readers.stream()
                .filter(reader -> reader.group().equals(newcomer.group()))
                .toList();
        for (Reader rival : rivals) {
            if (rival.epoch().isPresent()
                    && newcomer.epoch().orElse(Long.MIN_VALUE) < rival.epoch().getAsLong()) {
                throw new HubException(
                        Kind.STOLEN,
                        "Receiver '%s' with epoch %d is reading this partition. Use a higher epoch, or another consumer group."
                                .formatted(rival.name(), rival.epoch().getAsLong()));
            }
        }
        if (newcomer.epoch().isPresent()) {
            readers.removeAll(rivals);
            String reason = "New receiver '%s' with epoch %d has taken this partition."
                    .formatted(newcomer.name(), newcomer.epoch().getAsLong());
            rivals.forEach(rival -> rival.evicted(new HubException(Kind.STOLEN, reason)));
        } else if (rivals.size() >= MAX_READERS_WITHOUT_EPOCH) {
            throw new HubException(
                    Kind.OVER_QUOTA,
                    "A consumer group allows " + MAX_READERS_WITHOUT_EPOCH + " receivers per partition.");
        }
        readers.add(newcomer);
        return log.seek(start);
    }

    public void detach(Reader reader) {
        readers.remove(reader);
    }

    private void refuseIfPastTheEnd(StartPosition start) {
        if (start.isLatest() || start.annotation().equals(Wire.ENQUEUED_TIME)) {
            return;
        }
        PartitionProperties now = log.properties();
        boolean byOffset = start.annotation().equals(Wire.OFFSET);
        long last = byOffset ? Long.parseLong(now.lastOffset()) : now.lastSequenceNumber();
        if (Long.parseLong(start.value()) > last) {
            throw new HubException(
                    Kind.BAD_POSITION,
                    "The supplied %s '%s' is invalid. The last in the partition is '%d'."
                            .formatted(byOffset ? "offset" : "sequence number", start.value(), last));
        }
    }
}
