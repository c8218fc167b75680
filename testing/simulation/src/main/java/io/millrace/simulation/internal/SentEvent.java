package io.millrace.simulation.internal;

import io.millrace.amqp.internal.WireEvent;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event in the simulated hub, and what has become of it. */
public final class SentEvent {
    public final int partition;
    public final long sequenceNumber;
    public final String key;

    final Instant log;
    final WireEvent wire;

    /** The previous event of the same partition, and of the same key in it. */
    final @Nullable SentEvent previous;

    final @Nullable SentEvent previousOfKey;

    int successes;
    int failures;
    boolean everSucceeded;
    boolean outputWritten;

    boolean deadLetter;
    boolean expired;

    /** Handled by an SDK host, or passed over by an operator. */
    boolean excused;

    @Nullable
    Machine lastHandledBy;

    /** Where a later event of its order succeeded while this one had not. */
    @Nullable
    Machine overtakenOn;

    Duration lastHandledAt = Duration.ZERO;

    SentEvent(
            Instant log,
            int partition,
            String key,
            WireEvent wire,
            @Nullable SentEvent previous,
            @Nullable SentEvent previousOfKey) {
        this.log = log;
        this.partition = partition;
        this.sequenceNumber = wire.sequenceNumber();
        this.key = key;
        this.wire = wire;
        this.previous = previous;
        this.previousOfKey = previousOfKey;
    }

    public int successes() {
        return successes;
    }

    public int failures() {
        return failures;
    }

    public boolean isDeadLetter() {
        return deadLetter;
    }

    /** Whether later events of its strand may be called: it may be set aside, or its output may still be on the way. */
    boolean mayBePassed() {
        return successes > 0 || finished() || expired || failures > 0;
    }

    boolean finished() {
        return (successes > 0 && outputWritten) || deadLetter || excused;
    }

    @Override
    public String toString() {
        return "event " + partition + "/" + sequenceNumber;
    }
}
