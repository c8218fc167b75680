package io.millrace.engine.internal;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An event's place in a lane, from its arrival until the finished prefix passes it. */
final class Slot {
    /** What a slot costs besides its event's bytes, so that tiny events cannot outgrow the budget. */
    static final int OVERHEAD = 160;

    final long sequenceNumber;
    final int bytes;
    final long arrivedAt;
    final Strands.Strand strand;
    FailureJudge.@Nullable History history;
    boolean finished;

    private @Nullable Incoming event;
    private @Nullable Position position;

    Slot(Incoming event, Strands.Strand strand, long arrivedAt) {
        this.event = event;
        this.sequenceNumber = event.sequenceNumber();
        this.bytes = event.original().length;
        this.strand = strand;
        this.arrivedAt = arrivedAt;
    }

    Incoming event() {
        return requireNonNull(event);
    }

    Position position() {
        return position == null ? event().position() : position;
    }

    int failures() {
        return history == null ? 0 : history.failures();
    }

    /** Lets go of a finished event's bytes while an earlier event holds the prefix back. */
    void keepOnlyPosition() {
        position = position();
        event = null;
    }
}
