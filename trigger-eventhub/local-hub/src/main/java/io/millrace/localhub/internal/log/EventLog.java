package io.millrace.localhub.internal.log;

import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition's events. I/O errors are thrown as {@link UncheckedIOException}. */
public interface EventLog extends AutoCloseable {
    /** Reads on from a position, and follows the log as it grows. */
    interface Cursor extends AutoCloseable {
        /** The next event as a stamped AMQP message, or null if there is none yet. */
        byte @Nullable [] next();

        @Override
        void close();
    }

    /** Adds all of the events or none. On return they survive the death of this process. */
    void append(List<WireEvent> events, @Nullable String key, Instant now);

    PartitionProperties properties();

    /** A position that has expired gives the oldest kept event. */
    Cursor seek(StartPosition position);

    /** Drops the events that were enqueued before a time. */
    void expire(Instant before);

    @Override
    void close();
}
