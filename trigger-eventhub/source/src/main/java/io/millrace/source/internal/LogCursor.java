package io.millrace.source.internal;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.engine.internal.call.Position;
import io.millrace.host.internal.records.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The last event that a reader has passed on. It says where a link should start, and what each event that comes means. It does no I/O. */
final class LogCursor {
    private static final long COMPACTION_TRUSTED_FOR = Duration.ofMinutes(1).toNanos();

    /** What to do about an event. */
    enum Verdict {
        /** Drop it, since it was passed on before. */
        SEEN,
        NEXT,
        /** Those between the cursor and it have expired. Call {@link #skipTo}, and ask again. */
        AFTER_EXPIRY,
        /** Close the link, and open another at {@link #open}. */
        REOPEN,
        /** It cannot be from the log that was read so far. */
        OTHER_LOG
    }

    /** How the next link finds its place. */
    private enum Approach {
        /** The cheapest for the service. */
        BY_OFFSET,
        BY_NUMBER,
        /** From the oldest event, which shows whether the refused position has expired or does not exist yet. */
        AFTER_REFUSAL,
        /** From the oldest event, which shows whether the missing events have expired or were compacted away. */
        AFTER_HOLE
    }

    private long number;
    private String offset;

    /** When the last event was enqueued. It tells that event from one with the same number in a new log. */
    private Optional<Instant> anchor;

    private Approach approach;
    private boolean atLinkStart;
    private OptionalLong compactionSeenAt = OptionalLong.empty();

    LogCursor(Checkpoint start) {
        number = start.sequenceNumber();
        offset = start.offset();
        anchor = start.anchor();
        approach = anchor.isPresent() ? Approach.BY_OFFSET : Approach.BY_NUMBER;
    }

    long number() {
        return number;
    }

    /** Where a new link starts. It reads the last event again, if that can prove the log to be the same. */
    StartPosition open() {
        atLinkStart = true;
        if (readsFromOldest()) {
            return StartPosition.OLDEST;
        }
        if (approach == Approach.BY_OFFSET) {
            return StartPosition.fromOffset(offset);
        }
        return anchor.isPresent()
                ? StartPosition.fromSequenceNumber(number)
                : StartPosition.afterSequenceNumber(number);
    }

    /** Whether the first event of a link will show if the log has been replaced. */
    boolean recognisesItsLog() {
        return anchor.isPresent() && !readsFromOldest();
    }

    /** The hub has refused the position that {@link #open} gave. */
    void refused() {
        approach = approach == Approach.BY_OFFSET ? Approach.BY_NUMBER : Approach.AFTER_REFUSAL;
    }

    Verdict judge(long eventNumber, Supplier<Instant> enqueued, long now) {
        boolean first = atLinkStart;
        atLinkStart = false;
        if (first && approach == Approach.BY_OFFSET && eventNumber != number) {
            return reopen(Approach.BY_NUMBER);
        }
        if (eventNumber <= number) {
            return judgeEarlier(eventNumber, enqueued.get(), first, now);
        }
        if (eventNumber == number + 1) {
            return Verdict.NEXT;
        }
        if (first && readsFromOldest()) {
            return Verdict.AFTER_EXPIRY;
        }
        boolean compacted = compactionSeenAt.isPresent() && now - compactionSeenAt.getAsLong() < COMPACTION_TRUSTED_FOR;
        return compacted ? Verdict.NEXT : reopen(Approach.AFTER_HOLE);
    }

    void passedOn(Position event) {
        number = event.sequenceNumber();
        offset = event.offset();
        anchor = Optional.of(event.enqueuedTime());
        approach = Approach.BY_OFFSET;
    }

    /** Moves up to just before the oldest kept event, if that is ahead. Returns how many events were never read. */
    long skipTo(long firstKept) {
        long missed = Math.max(0, firstKept - 1 - number);
        if (missed > 0) {
            number += missed;
            anchor = Optional.empty();
            approach = Approach.BY_NUMBER;
        }
        return missed;
    }

    private Verdict judgeEarlier(long eventNumber, Instant enqueued, boolean first, long now) {
        int byTime = anchor.map(enqueued::compareTo).orElse(0);
        boolean refusedAsBeyondTheEnd = first && approach == Approach.AFTER_REFUSAL && eventNumber < number;
        if (refusedAsBeyondTheEnd || (eventNumber == number ? byTime != 0 : byTime > 0)) {
            return Verdict.OTHER_LOG;
        }
        if (first && approach == Approach.AFTER_HOLE) {
            // Events expire oldest first, and one from before the hole is still there.
            compactionSeenAt = OptionalLong.of(now);
            return reopen(Approach.BY_NUMBER);
        }
        return Verdict.SEEN;
    }

    private Verdict reopen(Approach next) {
        approach = next;
        return Verdict.REOPEN;
    }

    private boolean readsFromOldest() {
        return number < 0 || approach == Approach.AFTER_REFUSAL || approach == Approach.AFTER_HOLE;
    }
}
