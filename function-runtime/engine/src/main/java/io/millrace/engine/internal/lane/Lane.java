package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.memory.LaneBytes;
import java.time.Instant;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries one partition's events from offered to finished. Each method that changes it returns what must be done about that, and the
 * outcomes come back as further calls.
 */
public final class Lane implements Trials.Window {
    /** What it charges for each event beyond its size. */
    public static final int OVERHEAD = Task.OVERHEAD;

    private final FunctionPolicy policy;
    private final Experience experience;
    private final LaneBytes bytes;
    private final @Nullable Ledger ledger;
    private final Effects effects = new Effects();
    private final Orders orders;
    private final Progress progress;
    private final StoredLetters storedLetters;
    private final Letters letters;
    private final Trials trials;
    private final Retries retries;
    private final Supply supply;
    private final Outcomes outcomes;
    private final BooleanSupplier isStopping = this::stopping;

    /** For the events that need no call. */
    private final Order passed = new Order(null);

    /** The ticks and steps that are unfinished. */
    private final Set<Task> steps = new LinkedHashSet<>();

    private long lastInPartition;
    private long keyless;
    private long finished;
    private boolean sourceAwaitsRoom;
    private volatile boolean stopping;

    /** With a {@code ledger}, outputs and dead letters go to that, and are no effects. */
    public Lane(
            FunctionPolicy policy,
            LaneStart start,
            @Nullable Ledger ledger,
            Experience experience,
            LaneBytes bytes,
            RandomGenerator random,
            long now) {
        this.policy = policy;
        this.experience = experience;
        this.bytes = bytes;
        this.ledger = ledger;
        this.orders = new Orders(policy.ordering());
        this.progress = new Progress(start.after(), start.finishedBeyond());
        this.storedLetters = new StoredLetters(start.lettersThrough(), effects, this::finish);
        this.letters = ledger == null ? storedLetters : new LedgerLetters(ledger, this::finish);
        this.trials = new Trials(policy.retry(), experience, orders, letters, this, effects, now);
        this.retries = new Retries(policy, experience, orders, trials, letters, random, effects);
        this.supply = new Supply(policy, orders, bytes, trials);
        this.outcomes = new Outcomes(policy, experience, orders, retries, letters, bytes, ledger, effects);
    }

    /** About how many more events would fit. After it has given 0, {@link Effect.AskForEvents} says when to ask again. */
    public int room() {
        sourceAwaitsRoom = !worthFetching();
        return sourceAwaitsRoom ? 0 : supply.room();
    }

    /** Charges for as many of the partition's next events as fit, and returns how many. They must then be {@link #added}. */
    public int admit(List<? extends Incoming> offered, long lastInPartition) {
        this.lastInPartition = lastInPartition;
        return stopping ? 0 : bytes.admit(offered, Task.OVERHEAD, trials);
    }

    /** {@code keys} is empty unless the function orders by key. {@code refused} is what its filter has said. */
    public List<Effect> added(
            List<? extends Incoming> admitted, List<Optional<String>> keys, BitSet refused, long now) {
        outcomes.passed += refused.cardinality();
        if (ledger != null) {
            ledger.added(admitted);
        }
        for (int i = 0; i < admitted.size(); i++) {
            Incoming event = admitted.get(i);
            if (refused.get(i) || event.isPassed() || progress.finishedByEarlierOwner(event.laneNumber())) {
                Task task = Task.numbered(event, passed, now);
                progress.add(task);
                finish(List.of(task));
            } else {
                String key = keys.isEmpty() ? null : keys.get(i).orElse(null);
                keyless += key == null && !keys.isEmpty() ? 1 : 0;
                Task task = Task.numbered(event, orders.of(key), now);
                progress.add(task);
                queue(task, now);
            }
        }
        return ticked(now);
    }

    /** Has an event tried once, ahead of all that wait under its key, and outside the partition's progress. */
    public List<Effect> callOnce(
            Incoming event, Optional<String> key, CompletableFuture<Optional<Object>> result, long now) {
        if (stopping) {
            effects.accept(new Effect.Answer(result, Optional.empty(), new NotStarted()));
        } else {
            orders.addFirst(Task.once(event, orders.of(key.orElse(null)), now, result));
        }
        return changed();
    }

    /** Whether {@link #take} would give a call. */
    public boolean hasWork(long now) {
        Task next = orders.next();
        return next != null
                && !stopping
                && next.sequenceNumber <= horizon()
                && !bytes.outputsBackedUp()
                && !letters.backedUp()
                && !supply.waitsToFill(next, retries.batchLimit(), now);
    }

    /** Takes a call, within these limits too. {@link #changed} must follow. */
    public LaneCall take(int maxSize, long maxBytes, long now) {
        outcomes.unsettled++;
        trials.restartIfOutdated(requireNonNull(orders.next()).order);
        List<Task> tasks = orders.take(
                Math.min(maxSize, retries.batchLimit()),
                Math.min(maxBytes, policy.batching().maxBytes()),
                horizon());
        supply.called(tasks.getLast());
        LaneCall call = new LaneCall(policy.name(), tasks, lastInPartition, isStopping, experience.succeededAt(), now);
        if (ledger != null && tasks.getFirst().result == null) {
            call.setAsideBefore = trials.before(tasks.getFirst());
        }
        return call;
    }

    /** A call has returned, or has thrown {@code failure}. */
    public List<Effect> ended(LaneCall call, @Nullable Throwable failure, long now) {
        call.end();
        if (call.standIn != null) {
            orders.putBack(call.tasks);
            call.becomes(Task.step(call.standIn, call.tasks.getFirst().order, now));
            if (failure != null || !call.rejections().isEmpty()) {
                steps.addAll(call.tasks);
            }
        }
        outcomes.ended(call, failure, stopping, now);
        return ticked(now);
    }

    /** A call's outputs are all written, or else one never can be. Many come at once, so {@link #changed} must follow. */
    public void outputsSettled(LaneCall call, @Nullable Throwable refusal) {
        outcomes.outputsSettled(call, refusal);
    }

    public List<Effect> letterStored(Task task) {
        storedLetters.stored(task);
        return changed();
    }

    public List<Effect> letterRemoved(Task task) {
        storedLetters.removed(task);
        return changed();
    }

    public List<Effect> timePassed(long now) {
        effects.woken(now);
        supply.timePassed();
        if (!stopping) {
            retries.timePassed(now);
        }
        return ticked(now);
    }

    /** Queues the ticks that the ledger has due. */
    public List<Effect> ticked(long now) {
        for (Ledger.Tick tick = ledger == null ? null : ledger.nextTick();
                tick != null;
                tick = requireNonNull(ledger).nextTick()) {
            Task task = Task.step(tick.event(), orders.of(tick.key()), now);
            steps.add(task);
            queue(task, now);
        }
        return changed();
    }

    public List<Effect> giveUpOnSetAside(long now) {
        trials.giveUpOnResting(now);
        return ticked(now);
    }

    /** Whether all that is set aside has letters, and holds nothing up. */
    public boolean onlyLettersAreLeft() {
        return trials.areAllShown();
    }

    public boolean isSetAside(long sequenceNumber) {
        return sequenceNumber <= storedLetters.through() && progress.isOpen(sequenceNumber);
    }

    /** Starts no more calls. {@link Effect.Drained} follows once those that run, their outputs and dead letters are done. */
    public List<Effect> drain() {
        stopping = true;
        return changed();
    }

    /** What must be done now, also after a change in what the lane shares with others. */
    public List<Effect> changed() {
        if (stopping && outcomes.unsettled == 0 && storedLetters.underWay() == 0) {
            effects.accept(new Effect.Drained());
        }
        if (sourceAwaitsRoom && worthFetching()) {
            sourceAwaitsRoom = false;
            effects.accept(new Effect.AskForEvents());
        }
        if (!stopping) {
            effects.wakeBy(orders.endOfNextRest());
            effects.wakeBy(trials.showAt());
            effects.wakeBy(supply.batchDueAt());
        }
        return effects.take();
    }

    public Mark mark() {
        return progress.mark(storedLetters.through());
    }

    public LaneTotals totals() {
        return new LaneTotals(outcomes.successes, outcomes.events, keyless, finished, outcomes.passed);
    }

    /** Its events in their order, and then its ticks and steps. */
    public Stream<Incoming> unfinished() {
        return Stream.concat(progress.unfinished(), steps.stream()).map(Task::event);
    }

    /** When the oldest event that it holds unfinished was enqueued. */
    public Optional<Instant> oldestUnfinished() {
        return progress.unfinished().findFirst().map(task -> task.position().enqueuedTime());
    }

    public Optional<Problem> problem() {
        return retries.problem();
    }

    /** Whether its events wait only for their batch to fill. */
    public boolean fillsABatch() {
        return supply.batchDueAt().isPresent() && outcomes.unsettled == 0;
    }

    /** Nothing after an event that is set aside can finish in a partition's one order, so such events need no bit in the mark. */
    @Override
    public long horizon() {
        return progress.horizon() + (policy.ordering() == Ordering.PARTITION ? trials.count() : 0);
    }

    @Override
    public int heldBack() {
        Task next = orders.next();
        boolean full = next == null
                ? supply.room() <= 0 && lastInPartition > progress.lastAdded()
                : next.sequenceNumber > horizon();
        return full && policy.ordering() != Ordering.PARTITION ? progress.finishedBeyond() : 0;
    }

    @Override
    public boolean newestIsFinished() {
        return policy.ordering() != Ordering.PARTITION
                && progress.newestIsFinished()
                && progress.lastAdded() >= lastInPartition;
    }

    private boolean stopping() {
        return stopping;
    }

    private void queue(Task task, long now) {
        orders.add(task);
        retries.eventAdded(task.order, now);
    }

    private void finish(List<Task> tasks) {
        if (tasks.getFirst().isNumbered()) {
            finished += tasks.size();
            bytes.releaseEvents(progress.finish(tasks));
        } else {
            steps.remove(tasks.getFirst());
        }
    }

    private boolean worthFetching() {
        return !stopping && supply.worthFetching(outcomes.unsettled == 0);
    }
}
