package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Figures;
import io.millrace.host.internal.partition.Redrives;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Crashes;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Firing;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.Step;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finishes an event when its call has ended, and commits its position together with all that the call has done. */
final class ExactlyOnce implements Delivery, Redrives {
    private final Claim claim;
    private final CommitLog log;
    private final Commit start;
    private final Crashes crashes;
    private final Outgoing outgoing;
    private final PartitionLedger ledger;
    private final StateNames names;
    private final Intake intake;
    private @Nullable Running running;

    /** @param inheritedAreSent until then, a letter may still be there whose redrive has been committed */
    private record Running(
            Owner owner,
            LaneRunner lane,
            Committer committer,
            Optional<IdleTime> idleTime,
            CompletableFuture<Boolean> inheritedAreSent) {}

    ExactlyOnce(
            Claim claim,
            CommitLog log,
            Commit start,
            Crashes crashes,
            Outgoing outgoing,
            PartitionLedger ledger,
            StateNames names) {
        this.claim = claim;
        this.log = log;
        this.start = start;
        this.crashes = crashes;
        this.outgoing = outgoing;
        this.ledger = ledger;
        this.names = names;
        this.intake = new Intake(claim, start);
        ledger.timeIs(intake.now());
    }

    @Override
    public Checkpoint start() {
        return intake.start().with(crashes);
    }

    @Override
    public LaneRunner open(Owner owner) {
        LaneRunner lane = claim.function().dispatcher().open(claim.partition(), ledger, owner::roomFreed);
        Committer committer = new Committer(claim, log, start, intake, ledger, outgoing, names, lane, owner);
        outgoing.start(lane);
        running = new Running(
                owner,
                lane,
                committer,
                ledger.keys()
                        .map(keys -> new IdleTime(
                                claim,
                                intake,
                                () -> lane.exclusively(unfinished -> keys.firstDue()),
                                owner::reader,
                                this::advanceTo)),
                outgoing.sent());
        lane.resume();
        return lane;
    }

    @Override
    public int offer(List<? extends Incoming> events, long lastInPartition) {
        intake.advanceTo(claim.host().clock().skippedTo());
        return lane().offer(events, intake.laneNumberOf(lastInPartition, events.getFirst()), intake::arrivals);
    }

    @Override
    public Checkpoint finished() {
        Checkpoint prefix = lane().exclusively(unfinished -> intake.prefix(
                unfinished
                        .findFirst()
                        .filter(open -> !(open instanceof Step))
                        .map(Arrival.class::cast)
                        .orElse(null),
                ledger.last()));
        Checkpoint withGaps = running().owner().reader().withGaps(prefix);
        return withGaps.withBeyond(withGaps.beyond(), progress().lettersThrough());
    }

    @Override
    public Checkpoint progress() {
        return running().committer().checkpoint();
    }

    @Override
    public CompletableFuture<Checkpoint> prepareCheckpoint() {
        return completedFuture(progress());
    }

    /** The second commit says that the outputs are sent, so that a successor sends no copies. */
    @Override
    public CompletableFuture<?> drain() {
        running().idleTime().ifPresent(IdleTime::stop);
        return lane().drain()
                .thenCompose(unused -> settle())
                .thenCompose(unused -> running().committer().commitSoon());
    }

    @Override
    public Optional<Problem> problem() {
        return running().committer().problem().or(outgoing::problem);
    }

    @Override
    public Figures figures() {
        Committer committer = running().committer();
        return lane().exclusively(unfinished -> new Figures(
                committer.summary(),
                committer.commits(),
                committer.commitTime(),
                ledger.keys().map(Keys::counts).orElse(Figures.NONE.counts()),
                intake.duplicates().dropped(),
                intake.duplicates().missed(),
                outgoing.isBusy()
                        || unfinished.anyMatch(Step.class::isInstance)
                        || (ledger.keys().isPresent()
                                && ledger.time() < claim.host().clock().skippedTo())));
    }

    @Override
    public Optional<Redrives> redrives() {
        return running().inheritedAreSent().getNow(false) ? Optional.of(this) : Optional.empty();
    }

    @Override
    public boolean release(DeadLetter letter) {
        if (isOnTrial(letter)) {
            lane().releaseLetters();
        }
        return !isOnTrial(letter);
    }

    @Override
    public CompletableFuture<?> call(DeadLetter letter, byte[] original) {
        Incoming event = claim.restore(letter, original);
        if (event instanceof Firing && ledger.keys().isEmpty()) {
            return failedFuture(PartitionLedger.hasNoState());
        }
        return lane().exclusively(unfinished -> ledger.letters().removeIfStale(letter.id()))
                ? completedFuture(true)
                : lane().callOnce(intake.redriven(event));
    }

    /** Its removal is committed with its call. */
    @Override
    public CompletableFuture<Boolean> remove(DeadLetter letter) {
        return completedFuture(true);
    }

    @Override
    public CompletableFuture<Boolean> settle() {
        return running()
                .committer()
                .commitSoon()
                .thenCompose(committed -> committed ? outgoing.sent() : completedFuture(false));
    }

    @Override
    public void close() {
        if (running != null) {
            claim.function().dispatcher().close(running.lane());
            running.idleTime().ifPresent(IdleTime::stop);
            running.committer().close();
        }
        outgoing.close();
        log.close();
        ledger.keys().ifPresent(Keys::close);
    }

    private void advanceTo(long time) {
        intake.advanceTo(time);
        lane().afterOffered(() -> ledger.timeIs(time));
    }

    private boolean isOnTrial(DeadLetter letter) {
        return lane().exclusively(unfinished -> ledger.letters().isOnTrial(letter.id()));
    }

    private LaneRunner lane() {
        return running().lane();
    }

    private Running running() {
        return requireNonNull(running);
    }
}
