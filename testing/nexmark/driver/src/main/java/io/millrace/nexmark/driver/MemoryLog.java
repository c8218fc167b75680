package io.millrace.nexmark.driver;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition that is all in memory, as the Kafka broker's are in the page cache. An event's offset is its number. */
final class MemoryLog implements EventLog {
    private final List<byte[]> events = new ArrayList<>();
    private Instant lastEnqueued = Instant.EPOCH;

    @Override
    public synchronized void append(List<WireEvent> sent, @Nullable String key, Instant now) {
        sent.forEach(event -> events.add(EventEncoder.stamped(event, key, events.size(), events.size(), now)));
        lastEnqueued = now;
    }

    @Override
    public synchronized PartitionProperties properties() {
        return new PartitionProperties(0, events.size() - 1, Integer.toString(events.size() - 1), lastEnqueued);
    }

    @Override
    public Cursor seek(StartPosition position) {
        return new Cursor() {
            private int next = Math.clamp(position.least(), 0, Integer.MAX_VALUE);

            @Override
            public byte @Nullable [] next() {
                synchronized (MemoryLog.this) {
                    return next < events.size() ? events.get(next++) : null;
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void expire(Instant before) {}

    @Override
    public void close() {}
}
