package io.millrace.processor.internal.partition;

import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.ledger.internal.Checkpoint;
import java.time.Instant;
import java.util.Optional;

/** The last event that a feed has kept, and what the next thing the hub says means beside it. It does no I/O. */
final class ReadPosition {
    enum Continuity {
        /** The event was kept already. */
        SEEN,
        NEXT,
        /** Events between are missing: they have expired, or were compacted away. */
        HOLE,
        /** The event cannot be from the log that was read so far. */
        OTHER_LOG
    }

    private long sequenceNumber;
    private Optional<Instant> anchor;
    private boolean expired;

    ReadPosition(Checkpoint start) {
        this.sequenceNumber = start.sequenceNumber();
        this.anchor = start.anchor();
    }

    long sequenceNumber() {
        return sequenceNumber;
    }

    /** Whether the hub no longer has the last event kept, and none has come since. */
    boolean expired() {
        return expired;
    }

    boolean anchored() {
        return anchor.isPresent() && !expired;
    }

    /** Reads the anchor event again, since only that shows whether its number still means the same event. */
    StartPosition resumeAt() {
        if (expired || sequenceNumber < 0) {
            return StartPosition.OLDEST;
        }
        return anchor.isPresent()
                ? StartPosition.fromSequenceNumber(sequenceNumber)
                : StartPosition.afterSequenceNumber(sequenceNumber);
    }

    Continuity of(WireEvent event) {
        int byTime = anchor.map(event.enqueuedTime()::compareTo).orElse(0);
        if (event.sequenceNumber() <= sequenceNumber) {
            boolean impossible = event.sequenceNumber() == sequenceNumber ? byTime != 0 : byTime > 0;
            return impossible ? Continuity.OTHER_LOG : Continuity.SEEN;
        }
        return event.sequenceNumber() == sequenceNumber + 1 ? Continuity.NEXT : Continuity.HOLE;
    }

    void kept(WireEvent event) {
        sequenceNumber = event.sequenceNumber();
        anchor = Optional.of(event.enqueuedTime());
        expired = false;
    }

    /** Moves up to the oldest kept event if that is ahead, and returns how many events were never read. */
    long skipExpired(PartitionProperties kept) {
        long missed = Math.max(0, kept.firstSequenceNumber() - 1 - sequenceNumber);
        // The service may refuse a position that has expired, even if the next event is still there.
        expired = sequenceNumber < kept.firstSequenceNumber();
        if (missed > 0) {
            sequenceNumber += missed;
            anchor = Optional.empty();
        }
        return missed;
    }
}
