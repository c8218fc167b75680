package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segments;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Cut;
import io.millrace.state.internal.keys.DiskCache;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.values.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Commits one partition: soon when outputs wait, now and then when anything else has changed, and otherwise never. It belongs to the loop. */
final class Committer {
    /** What it needs of the partition. */
    interface Partition {
        LaneRunner lane();

        LogReader reader(int input);

        void superseded();
    }

    private final Loaded loaded;
    private final Claim claim;
    private final CommitLog log;
    private final Outgoing outgoing;
    private final PartitionLedger ledger;
    private final Partition partition;
    private final Fault fault;
    private final Pacer pacer;
    private Commit committed;
    private HeadSummary summary;
    private HeadSummary.@Nullable Sent sent;
    /** What waits for the next commit to begin, and for the one that has. */
    private @Nullable CompletableFuture<Boolean> next;

    private CompletableFuture<Boolean> running = completedFuture(true);
    private long cutAt;
    private long commits;
    private Duration commitTime = Duration.ZERO;
    private boolean closed;

    Committer(Loaded loaded, PartitionLedger ledger, Partition partition) {
        this.loaded = loaded;
        this.claim = loaded.claim();
        this.log = loaded.log();
        this.outgoing = loaded.outgoing();
        this.committed = loaded.start();
        this.ledger = ledger;
        this.partition = partition;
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

    /** Whether no commit is under way, and the keys' table has all that was committed. */
    boolean isAtRest() {
        return running.isDone();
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
                log.head().storedBytes(),
                sent,
                committed.joinedPositions());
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
        running = requireNonNullElseGet(next, CompletableFuture::new);
        if (next != null || outgoing.awaitsACommit() || claim.loop().hasElapsed(timings.checkpoint(), cutAt)) {
            next = null;
            cutAt = began;
            commit(partition.lane().exclusively(ledger::cut));
            partition.lane().resume();
        } else {
            updateCache(null, List.of());
        }
        return running.thenApply(unused -> needsTheDisk()
                ? Duration.ZERO
                : timings.commit().minus(claim.loop().since(began)));
    }

    private void commit(PartitionLedger.Moment moment) {
        Commit draft = draft(moment);
        if (draft.equals(committed)
                && moment.state() == null
                && moment.outputs().isEmpty()
                && !log.hasMerged()) {
            noteWhenSent(moment);
            updateCache(null, List.of());
            return;
        }
        fault.retry(() -> outgoing.number(moment.outputs(), moment.through(), draft.outputs()), numbered -> {
            Commit commit = draft.with(numbered.outputs());
            fault.retry(() -> write(commit, moment.state(), numbered.lot()), cells -> {
                committed = commit;
                commits++;
                commitTime = commitTime.plus(claim.loop().since(cutAt));
                outgoing.committed(numbered, moment.outputs());
                if (loaded.receipts() != null) {
                    loaded.receipts().committed(requireNonNull(moment.receipts()));
                    partition.lane().resume();
                }
                noteWhenSent(moment);
                Cut state = moment.state();
                log.tidy(
                        commit.outputs().sent(),
                        state == null
                                ? OptionalLong.empty()
                                : OptionalLong.of(
                                        state.totals().keys() + state.totals().entries()));
                updateCache(state, cells);
            });
        });
    }

    private Commit draft(PartitionLedger.Moment moment) {
        Map<String, Commit.Input> byPlace = new LinkedHashMap<>();
        List<Input> inputs = loaded.intake().inputs();
        for (Input input : inputs) {
            int index = input.source.index();
            List<Arrival> unfinished = moment.unfinished().stream()
                    .filter(event -> event.from().index() == index)
                    .toList();
            byPlace.put(
                    input.log.group().place(),
                    input.standing(
                            partition.reader(index), unfinished, moment.last().get(index), moment.time()));
        }
        Commit.Input first =
                requireNonNull(byPlace.remove(inputs.getFirst().log.group().place()));
        return new Commit(
                committed.mode(),
                first.progress(),
                first.marks(),
                outgoing.standing().with(moment.receipts()),
                moment.letters(),
                byPlace);
    }

    private CompletableFuture<List<Cell>> write(Commit commit, @Nullable Cut state, Lot lot) {
        return (state == null ? completedFuture(true) : loaded.names().record())
                .thenCompose(recorded -> claim.env().userCode().call(() -> {
                    List<Cell> cells = lot.toCells();
                    cells.addAll(state == null ? List.of() : state.cells());
                    return Segments.newestOfEach(cells);
                }))
                .thenCompose(cells -> log.append(commit, cells).thenApply(written -> cells))
                .whenComplete((written, failure) -> {
                    if (failure != null && Failures.unwrap(failure) instanceof CommitLog.Superseded) {
                        partition.superseded();
                    }
                });
    }

    private void noteWhenSent(PartitionLedger.Moment moment) {
        summary = moment.summary();
        if (loaded.sendsToLogs() && moment.through() != Long.MIN_VALUE) {
            Bugs.whenDone(
                    outgoing.sent(),
                    all -> sent = all ? new HeadSummary.Sent(moment.through(), outgoing.lastSentAt()) : sent);
        }
    }

    /** Ends the step. The keys' table gets what was committed, takes keys off the heap, and gives back those that are due. */
    private void updateCache(@Nullable Cut state, List<Cell> cells) {
        DiskCache cache = ledger.keys().flatMap(Keys::cache).orElse(null);
        if (cache == null || (state == null && !needsTheDisk())) {
            running.complete(true);
            return;
        }
        DiskCache.Exclusive lane = PartitionLedger.under(partition.lane());
        long now = partition.lane().exclusively(unfinished -> ledger.time());
        fault.retry(
                () -> claim.env().userCode().call(() -> {
                    if (state != null) {
                        cache.write(state, cells, lane);
                    }
                    cache.shrink(false, lane);
                    if (partition.lane().exclusively(unfinished -> cache.hasDue(now))) {
                        cache.fetchDue(now, lane);
                    }
                    return true;
                }),
                done -> {
                    partition.lane().resume();
                    running.complete(true);
                });
    }

    private boolean needsTheDisk() {
        return ledger.keys()
                .filter(keys -> keys.cache().isPresent()
                        && partition
                                .lane()
                                .exclusively(unfinished ->
                                        keys.isOverfull() || keys.cache().get().hasDue(ledger.time())))
                .isPresent();
    }
}
