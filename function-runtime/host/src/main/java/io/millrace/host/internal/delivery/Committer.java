package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.keys.Cut;
import io.millrace.state.internal.values.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Commits one partition: soon when outputs wait, now and then when anything else has changed, and otherwise never. It belongs to the loop. */
final class Committer {
    private final Claim claim;
    private final CommitLog log;
    private final Intake intake;
    private final PartitionLedger ledger;
    private final Outgoing outgoing;
    private final StateNames names;
    private final LaneRunner lane;
    private final Delivery.Owner owner;
    private final Fault fault;
    private final Pacer pacer;
    private Commit committed;
    private HeadSummary summary;
    /** What waits for the next commit to begin, and for the one that has. */
    private @Nullable CompletableFuture<Boolean> next;

    private CompletableFuture<Boolean> running = completedFuture(true);
    private long cutAt;
    private long commits;
    private Duration commitTime = Duration.ZERO;
    private boolean closed;

    Committer(
            Claim claim,
            CommitLog log,
            Commit start,
            Intake intake,
            PartitionLedger ledger,
            Outgoing outgoing,
            StateNames names,
            LaneRunner lane,
            Delivery.Owner owner) {
        this.claim = claim;
        this.log = log;
        this.committed = start;
        this.intake = intake;
        this.ledger = ledger;
        this.outgoing = outgoing;
        this.names = names;
        this.lane = lane;
        this.owner = owner;
        this.fault = claim.env().faults().aboutPartition(claim.subject());
        this.pacer = new Pacer(claim.loop(), this::step);
        this.summary = ledger.summary(Value.NEVER);
        this.cutAt = claim.loop().nanoTime();
        ledger.whenUrgent(this::commitSoon);
        pacer.soon();
    }

    /** Completes once all that has been done until now is committed, or with false if the partition is given up first. */
    CompletableFuture<Boolean> commitSoon() {
        if (closed) {
            return completedFuture(false);
        }
        next = next == null ? new CompletableFuture<>() : next;
        pacer.soon();
        return next;
    }

    /** The checkpoint that mirrors the last commit. */
    Checkpoint checkpoint() {
        return Resume.checkpointOf(committed).withHead(summary());
    }

    HeadSummary summary() {
        return new HeadSummary(
                summary.mode(),
                summary.wakeAt(),
                committed.outputs().anyUnsent(),
                summary.keys(),
                summary.heapBytes(),
                log.head().storedBytes());
    }

    long commits() {
        return commits;
    }

    Duration commitTime() {
        return commitTime;
    }

    Optional<Problem> problem() {
        return fault.problem()
                .map(cause -> cause.after("It cannot commit, so outputs wait."))
                .or(log::problem);
    }

    void close() {
        closed = true;
        pacer.stop();
        fault.cancel();
        Optional.ofNullable(next).ifPresent(waiting -> waiting.complete(false));
        running.complete(false);
    }

    private CompletableFuture<Duration> step() {
        Timings timings = claim.env().timings();
        long began = claim.loop().nanoTime();
        if (next != null || outgoing.awaitsACommit() || claim.loop().hasElapsed(timings.checkpoint(), cutAt)) {
            running = requireNonNullElseGet(next, CompletableFuture::new);
            next = null;
            cutAt = began;
            commit(lane.exclusively(ledger::cut));
            lane.resume();
        }
        return running.thenApply(unused -> timings.commit().minus(claim.loop().since(began)));
    }

    private void commit(PartitionLedger.Moment moment) {
        Checkpoint prefix = owner.reader()
                .withGaps(intake.prefix(
                        moment.unfinished().isEmpty()
                                ? null
                                : moment.unfinished().getFirst(),
                        moment.last()));
        Commit draft = new Commit(
                committed.mode(),
                intake.progress(prefix, moment.unfinished(), moment.last(), moment.time()),
                intake.duplicates().marks(prefix.sequenceNumber()),
                outgoing.standing(),
                moment.letters());
        if (draft.equals(committed)
                && moment.state() == null
                && moment.outputs().isEmpty()
                && !log.hasMerged()) {
            summary = moment.summary();
            running.complete(true);
            return;
        }
        fault.retry(() -> outgoing.number(moment.outputs(), draft.outputs()), numbered -> {
            Commit commit =
                    new Commit(draft.mode(), draft.progress(), draft.marks(), numbered.outputs(), draft.letters());
            fault.retry(() -> write(commit, moment, numbered.lot()), written -> committed(commit, moment, numbered));
        });
    }

    private CompletableFuture<Boolean> write(Commit commit, PartitionLedger.Moment moment, Lot lot) {
        Cut state = moment.state();
        return (state == null ? completedFuture(true) : names.record())
                .thenCompose(recorded -> claim.env().userCode().call(() -> {
                    List<Cell> cells = lot.toCells();
                    cells.addAll(state == null ? List.of() : state.cells());
                    return cells;
                }))
                .thenCompose(cells -> log.append(commit, cells))
                .thenApply(written -> true)
                .whenComplete((written, failure) -> {
                    if (failure != null && Failures.unwrap(failure) instanceof CommitLog.Superseded) {
                        owner.superseded();
                    }
                });
    }

    private void committed(Commit commit, PartitionLedger.Moment moment, Outgoing.Numbered numbered) {
        committed = commit;
        summary = moment.summary();
        commits++;
        commitTime = commitTime.plus(claim.loop().since(cutAt));
        outgoing.committed(numbered, moment.outputs());
        Cut state = moment.state();
        log.tidy(
                commit.outputs().sent(),
                state == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(state.totals().keys() + state.totals().entries()));
        running.complete(true);
    }
}
