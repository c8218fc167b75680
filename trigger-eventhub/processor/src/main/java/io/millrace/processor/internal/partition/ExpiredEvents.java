package io.millrace.processor.internal.partition;

import io.millrace.ledger.internal.Checkpoint;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The events that a feed has found expired. A checkpoint counts them in the same write that passes them. */
final class ExpiredEvents {
    /** By the last number of each gap: how many events have expired unread up to there. */
    private final NavigableMap<Long, Long> totalUpTo = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    private @Nullable Checkpoint pastLatestGap;
    private long lastBeforeLatestGap;

    void add(long count, long lastReadBefore, Checkpoint pastThem) {
        totalUpTo.put(pastThem.sequenceNumber(), totalUpTo.lastEntry().getValue() + count);
        pastLatestGap = pastThem;
        lastBeforeLatestGap = lastReadBefore;
    }

    /** Moves past a gap even if no event follows it, or the partition would show a backlog for ever. */
    Checkpoint applyTo(Checkpoint finished) {
        Checkpoint past = pastLatestGap;
        long number = finished.sequenceNumber();
        Checkpoint moved = past != null && number >= lastBeforeLatestGap && number < past.sequenceNumber()
                ? finished.movedTo(past.sequenceNumber(), past.offset(), Optional.empty())
                : finished;
        return moved.with(moved.lineage()
                .plusExpired(totalUpTo.floorEntry(moved.sequenceNumber()).getValue()));
    }
}
