package io.millrace.source.internal;

import io.millrace.host.internal.records.Checkpoint;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The runs of events that a reader has found expired, until its checkpoint has passed them. */
final class Gaps {
    /** By the last number of each gap: how many events have expired unread up to there. */
    private final NavigableMap<Long, Long> totalUpTo = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    private long lastReadBeforeLatest = Long.MAX_VALUE;
    private Instant latestFoundAt = Instant.EPOCH;

    /** Notes that this many events, up to and including {@code last}, were never read. */
    void add(long count, long last, long lastReadBefore, Instant now) {
        totalUpTo.put(last, totalUpTo.lastEntry().getValue() + count);
        lastReadBeforeLatest = lastReadBefore;
        latestFoundAt = now;
    }

    /**
     * Counts expired events in the same write that passes them. It moves past a gap even if no event follows it, or the partition
     * would show a backlog for ever.
     */
    Checkpoint applyTo(Checkpoint finished) {
        long number = finished.sequenceNumber();
        Checkpoint moved = number >= lastReadBeforeLatest && number < totalUpTo.lastKey()
                ? finished.movedTo(totalUpTo.lastKey(), Checkpoint.NO_OFFSET, Optional.empty())
                : finished;
        return moved.with(moved.lineage()
                .plusExpired(totalUpTo.floorEntry(moved.sequenceNumber()).getValue(), latestFoundAt));
    }
}
