package io.millrace.host.internal.trigger;

import java.time.Instant;

/** The first event to be handled. */
public sealed interface Place {
    enum Edge implements Place {
        START,
        END
    }

    record Time(Instant time) implements Place {}

    record SequenceNumber(long number) implements Place {}
}
