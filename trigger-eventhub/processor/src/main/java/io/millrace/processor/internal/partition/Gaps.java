package io.millrace.processor.internal.partition;

import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.engine.internal.Loop;
import io.millrace.ledger.internal.Checkpoint;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a feed knows of the events that are missing from its log: those that expired unread, and whether it is compacted. */
final class Gaps {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration COMPACTION_TRUSTED_FOR = Duration.ofMinutes(1);

    private final Loop loop;
    private final String subject;

    /** By the last number of each gap: how many events have expired unread up to there. */
    private final NavigableMap<Long, Long> totalUpTo = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    private @Nullable Checkpoint pastLatestGap;
    private long lastBeforeLatestGap;
    private OptionalLong compactionSeenAt = OptionalLong.empty();

    Gaps(Loop loop, String subject) {
        this.loop = loop;
        this.subject = subject;
    }

    /** Reports that this many events before the oldest kept one were never read. */
    void expired(long count, long lastReadBefore, PartitionProperties kept) {
        Checkpoint past = Positions.beforeFirst(kept);
        totalUpTo.put(past.sequenceNumber(), totalUpTo.lastEntry().getValue() + count);
        pastLatestGap = past;
        lastBeforeLatestGap = lastReadBefore;
        LOG.log(
                Level.WARNING,
                "%s: %d events expired before they were read (sequence numbers %d to %d). Raise the hub's retention, or keep the function running."
                        .formatted(subject, count, kept.firstSequenceNumber() - count, kept.firstSequenceNumber() - 1));
    }

    /** Notes a hole that expiry does not explain. */
    void compacted() {
        compactionSeenAt = OptionalLong.of(loop.nanoTime());
    }

    boolean holesAreExpected() {
        return compactionSeenAt.isPresent() && !loop.hasElapsed(COMPACTION_TRUSTED_FOR, compactionSeenAt.getAsLong());
    }

    /**
     * Counts expired events in the same write that passes them. It moves past a gap even if no event follows it, or the
     * partition would show a backlog for ever.
     */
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
