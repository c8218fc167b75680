package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Figures;
import io.millrace.host.internal.partition.Redrives;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Crashes;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.state.internal.keys.Firing;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.Step;
import io.millrace.state.internal.values.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finishes an event when its call has ended, and commits its position together with all that the call has done. */
final class ExactlyOnce implements Delivery, Redrives, Committer.Partition, IdleTime.Partition {
    private final Loaded loaded;
    private final Claim claim;
    private final Intake intake;
    private final Outgoing outgoing;
    private final Crashes crashes;
    private final PartitionLedger ledger;
    private @Nullable Owner owner;
    private @Nullable LaneRunner lane;
    private @Nullable Join join;
    private @Nullable Committer committer;
    private @Nullable IdleTime idleTime;
    /** Until then, a letter may still be there whose redrive has been committed. */
    private CompletableFuture<Boolean> inheritedAreSent = completedFuture(false);

    private long timeTold = Long.MIN_VALUE;
    private boolean drained;
    private boolean closed;

    ExactlyOnce(Loaded loaded, Crashes crashes) {
        this.loaded = loaded;
        this.claim = loaded.claim();
        this.intake = loaded.intake();
        this.outgoing = loaded.outgoing();
        this.crashes = crashes;
        this.ledger = new PartitionLedger(loaded);
        ledger.timeIs(intake.now());
    }

    @Override
    public Checkpoint start() {
        return intake.inputs().getFirst().start.with(crashes);
    }

    @Override
    public LaneRunner open(Owner of) {
        boolean joins = intake.inputs().size() > 1;
        owner = of;
        lane = claim.function().dispatcher().open(claim.partition(), ledger, joins ? this::advance : of::roomFreed);
        join = joins ? new Join(claim, intake, ledger, lane, of, this::advance) : null;
        committer = new Committer(loaded, ledger, this);
        idleTime = new IdleTime(claim, intake, this);
        outgoing.start(lane);
        inheritedAreSent = outgoing.sent();
        if (loaded.receipts() != null) {
            loaded.receipts().whenShutOut(this::superseded);
            Bugs.whenDone(committer.commitSoon(), committed -> {});
        }
        lane.resume();
        return lane;
    }

    @Override
    public int room() {
        return join == null ? lane().room() : join.first().room();
    }

    @Override
    public int offer(List<? extends Incoming> events, long lastInPartition) {
        return join == null
                ? lane().offer(
                                loaded.opener().isEmpty()
                                        ? events
                                        : events.stream()
                                                .map(event -> new Envelope(
                                                        event, loaded.opener().get()))
                                                .toList(),
                                intake.laneNumberIn(
                                        lastInPartition - events.getFirst().sequenceNumber()),
                                intake::arrivals)
                : join.first().offer(events, lastInPartition);
    }

    @Override
    public void tick() {
        Optional.ofNullable(join).ifPresent(Join::tick);
    }

    @Override
    public Checkpoint finished() {
        Checkpoint prefix = finished(intake.inputs().getFirst());
        return prefix.withBeyond(prefix.beyond(), progress().lettersThrough());
    }

    @Override
    public Checkpoint progress() {
        return committer().checkpoint();
    }

    @Override
    public CompletableFuture<Checkpoint> prepareCheckpoint() {
        return completedFuture(progress());
    }

    /** The second commit says that the outputs are sent, so that a successor sends no copies. */
    @Override
    public CompletableFuture<?> drain() {
        stopReading();
        return lane().drain()
                .thenCompose(unused -> settle())
                .thenCompose(unused -> committer().commitSoon())
                .thenAccept(committed -> drained = committed);
    }

    @Override
    public Optional<Problem> problem() {
        return committer()
                .problem()
                .or(outgoing::problem)
                .or(() -> Optional.ofNullable(join).flatMap(Join::problem))
                .or(requireNonNull(idleTime)::problem);
    }

    @Override
    public Figures figures() {
        long time = claim.host().clock().settled(claim.env().timings().timeLag());
        Map<String, Long> joined = intake.inputs().stream()
                .skip(1)
                .collect(Collectors.toMap(
                        input -> input.log.group().place(),
                        input -> finished(input).sequenceNumber()));
        return lane().exclusively(unfinished -> new Figures(
                committer().summary(),
                committer().commits(),
                committer().commitTime(),
                ledger.keys().map(Keys::counts).orElse(Figures.NONE.counts()),
                intake.inputs().stream()
                        .mapToLong(input -> input.duplicates.dropped())
                        .sum(),
                intake.inputs().stream()
                        .mapToLong(input -> input.duplicates.missed())
                        .sum(),
                lane().totals().passed(),
                joined,
                outgoing.isBusy()
                        || unfinished.anyMatch(Step.class::isInstance)
                        || ledger.time() < claim.host().clock().skippedTo()
                        || ledger.keys()
                                .filter(keys -> keys.firstStep() <= time)
                                .isPresent()));
    }

    @Override
    public Optional<Redrives> redrives() {
        return inheritedAreSent.getNow(false) ? Optional.of(this) : Optional.empty();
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
        if (lane().exclusively(unfinished -> ledger.letters().removeIfStale(letter.id()))) {
            return completedFuture(true);
        }
        List<Incoming> parts = letter.part() == null && loaded.opener().isPresent()
                ? new Envelope(event, loaded.opener().get()).contents()
                : List.of(event);
        return letter.part() == null
                        && (parts.getFirst() instanceof Element
                                || parts.getFirst().isPassed())
                ? callEach(
                        letter, parts.stream().filter(part -> !part.isPassed()).toList())
                : lane().callOnce(intake.redriven(parts.getFirst(), letter.hub()));
    }

    /** A letter that can be split now becomes one for each element first, so that none runs twice if another fails. */
    private CompletableFuture<?> callEach(DeadLetter whole, List<Incoming> elements) {
        lane().exclusively(unfinished -> {
            ledger.letters().remove(whole.id());
            elements.forEach(element -> ledger.letters()
                    .add(
                            element,
                            intake.inputs().getFirst().source,
                            new Problem.Refusal("It was part of a dead letter that could not be split."),
                            whole.failures(),
                            false));
            return true;
        });
        CompletableFuture<?> called = settle();
        for (Incoming element : elements) {
            called = called.thenCompose(unused -> lane().callOnce(intake.redriven(element, whole.hub())));
        }
        return called;
    }

    /** Its removal is committed with its call. */
    @Override
    public CompletableFuture<Boolean> remove(DeadLetter letter) {
        return completedFuture(true);
    }

    @Override
    public CompletableFuture<Boolean> settle() {
        return committer().commitSoon().thenCompose(committed -> committed ? outgoing.sent() : completedFuture(false));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        boolean allIsCommitted = drained && committer().isAtRest();
        if (lane != null) {
            stopReading();
            claim.function().dispatcher().close(lane);
            committer().close();
        }
        Optional.ofNullable(loaded.receipts()).ifPresent(Receipts::close);
        outgoing.close();
        loaded.log().close();
        loaded.release().accept(allIsCommitted);
    }

    @Override
    public LaneRunner lane() {
        return requireNonNull(lane);
    }

    @Override
    public LogReader reader(int input) {
        return join == null ? requireNonNull(owner).reader() : join.reader(input);
    }

    @Override
    public void superseded() {
        requireNonNull(owner).superseded();
    }

    @Override
    public long firstDue() {
        return lane().exclusively(
                        unfinished -> ledger.keys().map(Keys::firstDue).orElse(Value.NEVER));
    }

    @Override
    public boolean holds(int input) {
        return join != null && join.holds(input);
    }

    @Override
    public void drained(int input, long time) {
        if (join == null) {
            intake.readUpTo(time);
        } else {
            join.drained(input, time);
        }
    }

    @Override
    public void advance() {
        Optional.ofNullable(join).ifPresent(Join::pump);
        intake.readUpTo(intake.frontier());
        long time = intake.now();
        if (time > timeTold) {
            timeTold = time;
            lane().afterOffered(() -> ledger.timeIs(time));
        }
    }

    private Checkpoint finished(Input input) {
        return reader(input.source.index())
                .withGaps(lane().exclusively(unfinished -> ledger.prefix(input, unfinished)));
    }

    private void stopReading() {
        requireNonNull(idleTime).stop();
        Optional.ofNullable(join).ifPresent(Join::close);
    }

    private boolean isOnTrial(DeadLetter letter) {
        return lane().exclusively(unfinished -> ledger.letters().isOnTrial(letter.id()));
    }

    private Committer committer() {
        return requireNonNull(committer);
    }
}
