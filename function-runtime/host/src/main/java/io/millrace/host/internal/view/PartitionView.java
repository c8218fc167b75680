package io.millrace.host.internal.view;

import io.millrace.common.internal.Problem;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Member.PartitionReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One partition of a function.
 *
 * @param owner a live host of ours or of an SDK
 * @param checkpoint as it is stored, unless it counts in an earlier log
 * @param oldestWaiting when the oldest unfinished event was enqueued
 */
public record PartitionView(
        String id,
        Optional<String> owner,
        Optional<Checkpoint> checkpoint,
        Optional<PartitionReport> report,
        Optional<Reading> ends,
        Optional<Instant> oldestWaiting,
        Joined joined) {
    /** For a join, the sums over its further logs of how many events they have had, and of the two kinds of backlog. */
    public record Joined(long events, long backlog, long settledBacklog) {
        static final Joined NONE = new Joined(0, 0, 0);

        Joined plus(Reading ends, long finished, boolean owned) {
            long done = Math.max(finished, ends.first() - 1);
            return new Joined(
                    events + ends.last() + 1,
                    backlog + Math.max(0, ends.last() - done),
                    settledBacklog + Math.max(0, (owned ? ends.settledLast() : ends.last()) - done));
        }
    }
    /** A scaler starts an instance well within this. */
    static final Duration UNOWNED_TOO_LONG = Duration.ofMinutes(1);

    /**
     * What the log last said of the partition.
     *
     * @param at on the reader's steady clock
     * @param settledLast an earlier end, which no live host's report can be behind of; or -1
     */
    public record Reading(long first, long last, Duration at, long settledLast) {}

    /** Where its owner has got to, or else its checkpoint. */
    public long finished() {
        return Math.max(
                position().sequenceNumber(),
                report.map(PartitionReport::finished).orElse(-1L));
    }

    public Optional<Long> last() {
        return ends.map(Reading::last).or(() -> report.map(PartitionReport::last));
    }

    /** How many events are still to be handled, if that is known. */
    public Optional<Long> backlog() {
        return last().map(end -> backlogUpTo(end) + joined.backlog());
    }

    /** The same, without what came after its owner's last report. Counting that, a host that keeps up would seem to lag. */
    public long settledBacklog() {
        return report.map(held -> backlogUpTo(Math.max(
                                held.last(), ends.map(Reading::settledLast).orElse(-1L)))
                        + joined.settledBacklog())
                .or(this::backlog)
                .orElse(0L);
    }

    /** How many of its events have ever expired unread, whether or not a host has noticed. */
    public long expired() {
        return position().lineage().expired() + expiredUnnoticed();
    }

    public Optional<Duration> age(Instant storeTime) {
        return oldestWaiting
                .filter(unused -> backlog().orElse(0L) > 0)
                .map(time -> time.isAfter(storeTime) ? Duration.ZERO : Duration.between(time, storeTime));
    }

    public Optional<Problem> fault() {
        return report.flatMap(PartitionReport::problem)
                .or(() -> Optional.of(position().crashes())
                        .filter(crashes -> crashes.callForCare() && backlog().orElse(0L) > 0)
                        .map(crashes -> Problem.of(
                                "Its last %d owners have died. Events are called one at a time, to find any that is to blame."
                                        .formatted(crashes.deaths()))));
    }

    PartitionView waitingSince(Optional<Instant> enqueued) {
        return new PartitionView(id, owner, checkpoint, report, ends, enqueued, joined);
    }

    boolean hasExpiredSince(Instant time) {
        return expiredUnnoticed() > 0
                || position().lineage().expiredAt().filter(time::isBefore).isPresent();
    }

    /** {@code maxAge} is empty if its events are meant to wait. */
    Optional<Problem> problem(Instant storeTime, Optional<Duration> maxAge) {
        return fault().or(() -> age(storeTime)
                .filter(age -> maxAge.isPresent()
                        && (age.compareTo(maxAge.get()) > 0
                                || (owner.isEmpty() && age.compareTo(UNOWNED_TOO_LONG) > 0)))
                .map(age -> Problem.of("An event has waited for " + Words.rounded(age)
                        + (owner.isEmpty() ? ", and no instance holds the partition." : "."))));
    }

    private long backlogUpTo(long end) {
        return position().backlog(finished(), ends.map(Reading::first).orElse(0L), end);
    }

    /** A position of -1 with no anchor may also be an SDK's way to say "the oldest". */
    private long expiredUnnoticed() {
        long read = Math.max(finished(), report.map(PartitionReport::read).orElse(-1L));
        return checkpoint
                .filter(stored -> stored.lineage().hubCreatedAt().isPresent() || stored.sequenceNumber() >= 0)
                .flatMap(stored -> ends.map(kept -> stored.expiredBefore(kept.first(), read)))
                .orElse(0L);
    }

    private Checkpoint position() {
        return checkpoint.orElse(Checkpoint.after(-1, Checkpoint.NO_OFFSET));
    }
}
