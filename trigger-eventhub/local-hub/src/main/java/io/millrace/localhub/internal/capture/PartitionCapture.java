package io.millrace.localhub.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.BinaryData;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.StateFile;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.store.internal.Blobs;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Captures one partition. It belongs to its {@link Capture}'s thread, and goes to the loop for the log. */
final class PartitionCapture implements Closeable {
    private static final int BYTES_PER_READ = 1 << 20;

    /**
     * What outlives a crash.
     *
     * @param next the first sequence number that is in no closed window
     * @param windowStart in Unix seconds; it names the next file, so it always rises
     * @param closed a window that may not have been uploaded or announced yet
     */
    record State(long next, long windowStart, @Nullable ClosedWindow closed) {}

    private final Capture capture;
    private final int index;
    private final EventLog log;
    private final Path spool;
    private final StateFile<State> file;
    private State state;
    private @Nullable AvroFile window;
    private EventLog.@Nullable Cursor cursor;

    PartitionCapture(Capture capture, int index) {
        this.capture = capture;
        this.index = index;
        this.log = capture.hub.partitions().get(index).log();
        this.spool = capture.hub.folder().resolve("capture/" + index + ".avro");
        this.file = new StateFile<>(spool.resolveSibling(index + ".json"), State.class);
        this.state = file.read().orElse(new State(0, capture.namespace.now().getEpochSecond(), null));
    }

    /** Does one piece of work, and returns whether there may be more. After a failure, close it before the next. */
    boolean step() throws IOException {
        if (state.closed() != null) {
            deliver(state.closed());
            return true;
        }
        AvroFile open = window == null ? new AvroFile(spool) : window;
        window = open;
        CaptureSettings settings = capture.settings;
        List<WireEvent> events = capture.onLoop(() -> read(Math.min(BYTES_PER_READ, settings.bytes() - open.bytes())));
        if (open.isEmpty() && !events.isEmpty() && events.getFirst().sequenceNumber() > state.next()) {
            System.getLogger("io.millrace.hub")
                    .log(
                            Level.WARNING,
                            "%d events of %s, partition %d, expired before they were captured."
                                    .formatted(
                                            events.getFirst().sequenceNumber() - state.next(),
                                            capture.hub.name(),
                                            index));
        }
        for (WireEvent event : events) {
            open.add(event);
        }
        Instant now = capture.namespace.now();
        Instant start = Instant.ofEpochSecond(state.windowStart());
        if (open.bytes() >= settings.bytes() || !now.isBefore(start.plus(settings.interval()))) {
            ClosedWindow closed = open.describe(settings.path(capture.namespaceName, capture.hub.name(), index, start));
            open.close();
            window = null;
            save(new State(
                    Math.max(state.next(), closed.lastSequenceNumber() + 1),
                    Math.max(state.windowStart() + 1, now.getEpochSecond()),
                    open.isEmpty() && settings.skipEmpty() ? null : closed));
        }
        return !events.isEmpty() || state.closed() != null;
    }

    /** Drops the open window, which the next step begins again. */
    @Override
    public void close() throws IOException {
        EventLog.Cursor reading = cursor;
        AvroFile open = window;
        cursor = null;
        window = null;
        if (reading != null) {
            capture.loop.execute(reading::close);
        }
        if (open != null) {
            open.close();
        }
    }

    private List<WireEvent> read(long maxBytes) {
        EventLog.Cursor reading = cursor == null ? log.seek(StartPosition.fromSequenceNumber(state.next())) : cursor;
        cursor = reading;
        List<WireEvent> events = new ArrayList<>();
        for (long left = maxBytes; left > 0; ) {
            byte[] stored = reading.next();
            if (stored == null) {
                break;
            }
            events.add(new WireEvent(stored));
            left -= stored.length;
        }
        return events;
    }

    private void deliver(ClosedWindow closed) throws IOException {
        Blobs destination = capture.settings.destination();
        destination.put(closed.path(), BinaryData.fromFile(spool), "avro/binary");
        if (!capture.settings.notices().isEmpty()) {
            Instant now = capture.namespace.now();
            byte[] body = closed.notice(
                    capture.namespaceName,
                    capture.hub.name(),
                    index,
                    destination.address(closed.path()),
                    Files.size(spool),
                    now);
            // Under one key, a partition's files are announced in their order.
            String key = UUID.nameUUIDFromBytes((capture.hub.name() + "/" + index).getBytes(UTF_8))
                    .toString();
            capture.onLoop(() -> {
                Hub notices = capture.namespace.hub(capture.settings.notices());
                capture.namespace.publishOnCredit(
                        notices,
                        notices.route(key),
                        List.of(new WireEvent(EventEncoder.event(null, body, "application/json", Map.of()))),
                        key);
                return true;
            });
        }
        save(new State(state.next(), state.windowStart(), null));
    }

    private void save(State next) {
        file.write(next);
        state = next;
    }
}
