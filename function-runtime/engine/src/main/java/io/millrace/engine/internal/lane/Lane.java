package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.failure.Failure;
import io.millrace.engine.internal.memory.LaneBytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Carries one partition's events from offered to finished. Each method that changes it returns what must be done about
 * that, and the outcomes come back as further calls.
 */
public final class Lane implements Trials.Window {
    private static final int MIN_READ_AHEAD = 4000;

    /** Where a lane starts: after an event, with the rest as in {@link Mark}. */
    public record Start(long after, BitSet finishedBeyond, long lettersThrough) {
        public static Start after(long sequenceNumber) {
            return new Start(sequenceNumber, new BitSet(), -1);
        }
    }

    /**
     * What has been done in a lane's life.
     *
     * @param successes calls that succeeded
     * @param events in those calls
     * @param keyless events that came without a key under {@link Ordering#KEY}
     * @param finished events that are finished, however that came about
     */
    public record Totals(long successes, long events, long keyless, long finished) {
        public static final Totals NONE = new Totals(0, 0, 0, 0);

        public Totals plus(Totals other) {
            return new Totals(
                    successes + other.successes,
                    events + other.events,
                    keyless + other.keyless,
                    finished + other.finished);
        }
    }

    private final FunctionPolicy policy;
    private final Experience experience;
    private final LaneBytes bytes;
    private final Orders orders;
    private final Progress progress;
    private final Letters letters;
    private final Trials trials;
    private final Retries retries;
    private final int readAhead;
    private final BooleanSupplier isStopping = this::stopping;

    private List<Effect> effects = new ArrayList<>();
    private long lastInPartition;

    /** Events up to here have had their wait for a batch to fill. */
    private long lastCalled = -1;

    /** Calls that are running, or whose outputs are being written. */
    private int unsettled;

    private long successes;
    private long events;
    private long keyless;
    private long finished;
    private boolean sourceAwaitsRoom;
    private OptionalLong batchDueAt = OptionalLong.empty();
    private OptionalLong wakeAt = OptionalLong.empty();
    private volatile boolean stopping;

    public Lane(
            FunctionPolicy policy,
            Start start,
            Experience experience,
            LaneBytes bytes,
            RandomGenerator random,
            long now) {
        this.policy = policy;
        this.experience = experience;
        this.bytes = bytes;
        this.orders = new Orders(policy.ordering());
        this.progress = new Progress(start.after(), start.finishedBeyond());
        this.letters = new Letters(start.lettersThrough(), this::emit, this::finish);
        this.trials = new Trials(policy.retry(), experience, orders, letters, this, now);
        this.retries = new Retries(policy, experience, orders, trials, letters, random, this::emit);
        // Behind one slow key, the others need the whole window to keep going.
        this.readAhead = policy.ordering() == Ordering.KEY
                ? Mark.WINDOW
                : Math.max(MIN_READ_AHEAD, 2 * policy.batching().maxSize());
    }

    /** About how many more events would fit. After it has given 0, {@link Effect.AskForEvents} says when to ask again. */
    public int room() {
        sourceAwaitsRoom = !worthFetching();
        return sourceAwaitsRoom ? 0 : exactRoom();
    }

    /** Charges for as many of the partition's next events as fit, and returns how many. They must then be {@link #added}. */
    public int admit(List<? extends Incoming> offered, long lastInPartition) {
        this.lastInPartition = lastInPartition;
        return stopping ? 0 : bytes.admit(offered, Task.OVERHEAD, trials);
    }

    /** {@code keys} is empty unless the function orders by key. */
    public List<Effect> added(List<? extends Incoming> admitted, List<Optional<String>> keys, long now) {
        for (int i = 0; i < admitted.size(); i++) {
            Incoming event = admitted.get(i);
            if (progress.finishedByEarlierOwner(event.sequenceNumber())) {
                Task task = new Task(event, new Order(null), now, null);
                progress.add(task);
                finish(List.of(task));
                continue;
            }
            String key = keys.isEmpty() ? null : keys.get(i).orElse(null);
            keyless += key == null && !keys.isEmpty() ? 1 : 0;
            Task task = new Task(event, orders.of(key), now, null);
            progress.add(task);
            orders.add(task);
            retries.eventAdded(task.order, now);
        }
        return changed();
    }

    /** Has an event tried once, ahead of all that wait under its key, and outside the partition's progress. */
    public List<Effect> callOnce(
            Incoming event, Optional<String> key, CompletableFuture<Optional<Object>> result, long now) {
        if (stopping) {
            emit(new Effect.Answer(result, Optional.empty(), new NotStarted()));
        } else {
            orders.addFirst(new Task(event, orders.of(key.orElse(null)), now, result));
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
                && !waitsToFill(next, now);
    }

    /** Takes a call, within these limits too. {@link #changed} must follow. */
    public LaneCall take(int maxSize, long maxBytes, long now) {
        unsettled++;
        trials.restartIfOutdated(requireNonNull(orders.next()).order);
        List<Task> tasks = orders.take(
                Math.min(maxSize, retries.batchLimit()),
                Math.min(maxBytes, policy.batching().maxBytes()),
                horizon());
        lastCalled = Math.max(lastCalled, tasks.getLast().sequenceNumber);
        return new LaneCall(policy.name(), tasks, lastInPartition, isStopping, experience.succeededAt(), now);
    }

    /** A call has returned, or has thrown {@code failure}. */
    public List<Effect> ended(LaneCall call, @Nullable Throwable failure, long now) {
        call.end();
        boolean allRejected = call.rejections().size() == call.size();
        if (call.tasks.getFirst().result != null) {
            endedOnce(
                    call,
                    failure == null && allRejected
                            ? Failure.rejected(call.rejections()
                                            .values()
                                            .iterator()
                                            .next())
                                    .error()
                            : failure);
        } else if (failure != null) {
            unsettled--;
            // A channel hands back what nobody has asked for, which is no failure to warn of.
            retries.threw(call, stopping && policy.retry().waitsOn(failure) ? new NotStarted() : failure, now);
        } else if (allRejected) {
            unsettled--;
            retries.allRejected(call, now);
        } else {
            succeeded(call, retries.succeeded(call, now));
        }
        return changed();
    }

    /** A call's outputs are all written, or else one never can be. */
    public List<Effect> outputsSettled(LaneCall call, @Nullable Throwable refusal) {
        bytes.releaseOutputs(call.outputBytes());
        settle(call, refusal);
        return changed();
    }

    public List<Effect> letterStored(Task task) {
        letters.stored(task);
        return changed();
    }

    public List<Effect> letterRemoved(Task task) {
        letters.removed(task);
        return changed();
    }

    public List<Effect> timePassed(long now) {
        if (wakeAt.isPresent() && wakeAt.getAsLong() - now <= 0) {
            wakeAt = OptionalLong.empty();
        }
        batchDueAt = OptionalLong.empty();
        if (!stopping) {
            retries.timePassed(now);
        }
        return changed();
    }

    public List<Effect> giveUpOnSetAside(long now) {
        trials.giveUpOnResting(now);
        return changed();
    }

    /** Whether all that is set aside has letters, and holds nothing up. */
    public boolean onlyLettersAreLeft() {
        return trials.areAllShown();
    }

    public boolean isSetAside(long sequenceNumber) {
        return sequenceNumber <= letters.through() && progress.isOpen(sequenceNumber);
    }

    /** Starts no more calls. {@link Effect.Drained} follows once those that run, their outputs and dead letters are done. */
    public List<Effect> drain() {
        stopping = true;
        return changed();
    }

    /** What must be done now, also after a change in what the lane shares with others. */
    public List<Effect> changed() {
        if (stopping && unsettled == 0 && letters.underWay() == 0) {
            emit(new Effect.Drained());
        }
        if (sourceAwaitsRoom && worthFetching()) {
            sourceAwaitsRoom = false;
            emit(new Effect.AskForEvents());
        }
        wakeBy(orders.endOfNextRest());
        wakeBy(trials.showAt());
        wakeBy(batchDueAt);
        if (effects.isEmpty()) {
            return List.of();
        }
        List<Effect> due = effects;
        effects = new ArrayList<>(2);
        return due;
    }

    public Mark mark() {
        return progress.mark(letters.through());
    }

    public Totals totals() {
        return new Totals(successes, events, keyless, finished);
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
        return batchDueAt.isPresent() && unsettled == 0;
    }

    private boolean stopping() {
        return stopping;
    }

    private void succeeded(LaneCall call, List<Task> handled) {
        successes++;
        events += call.size();
        call.handled = handled;
        if (!policy.readsItsOutputs()) {
            orders.release(call.tasks);
        }
        if (call.outputs().isEmpty()) {
            settle(call, null);
        } else {
            bytes.takeOutputs(call.outputBytes());
            emit(new Effect.Send(call));
        }
    }

    private void endedOnce(LaneCall call, @Nullable Throwable failure) {
        if (failure == null) {
            succeeded(call, call.tasks);
        } else {
            unsettled--;
            orders.release(call.tasks);
            emit(new Effect.Answer(requireNonNull(call.tasks.getFirst().result), Optional.empty(), failure));
        }
    }

    private void settle(LaneCall call, @Nullable Throwable refusal) {
        unsettled--;
        if (policy.readsItsOutputs()) {
            orders.release(call.tasks);
        }
        CompletableFuture<Optional<Object>> result = call.tasks.getFirst().result;
        if (refusal == null) {
            experience.prove();
        }
        if (result != null) {
            emit(new Effect.Answer(result, call.reply(), refusal));
        } else if (refusal == null) {
            letters.handled(call.handled);
        } else {
            call.handled.forEach(task -> letters.giveUp(task, refusal, task.failures() + 1));
        }
    }

    private void finish(List<Task> tasks) {
        finished += tasks.size();
        bytes.releaseEvents(progress.finish(tasks));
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
                ? exactRoom() <= 0 && lastInPartition > progress.lastAdded()
                : next.sequenceNumber > horizon();
        return full && policy.ordering() != Ordering.PARTITION ? progress.finishedBeyond() : 0;
    }

    @Override
    public boolean newestIsFinished() {
        return policy.ordering() != Ordering.PARTITION
                && progress.newestIsFinished()
                && progress.lastAdded() >= lastInPartition;
    }

    private boolean waitsToFill(Task first, long now) {
        Batching batching = policy.batching();
        if (batching.maxWait().isZero()) {
            return false;
        }
        long dueAt = first.arrivedAt + batching.maxWait().toNanos();
        boolean full = orders.waiting() >= retries.batchLimit()
                || orders.waitingBytes() >= batching.maxBytes()
                || bytes.room(trials) == 0;
        boolean waits = !full
                && first.sequenceNumber > lastCalled
                && !first.goesAlone()
                && !first.order.hasSetAside()
                && dueAt - now > 0;
        batchDueAt = waits ? OptionalLong.of(dueAt) : OptionalLong.empty();
        return waits;
    }

    private void wakeBy(OptionalLong time) {
        if (time.isPresent() && !stopping && (wakeAt.isEmpty() || time.getAsLong() - wakeAt.getAsLong() < 0)) {
            wakeAt = time;
            emit(new Effect.WakeAt(time.getAsLong()));
        }
    }

    private boolean worthFetching() {
        boolean runningLow = orders.waiting() <= readAhead / 2 && bytes.atMostHalfFull(trials);
        // With calls to spare and none that can start, even a little room may hold another key's event.
        boolean hungry = batchDueAt.isPresent()
                || orders.waiting() == 0
                || (policy.ordering() == Ordering.KEY && orders.next() == null);
        return !stopping
                && (runningLow || (hungry && (unsettled == 0 || policy.ordering() != Ordering.PARTITION)))
                && exactRoom() > 0;
    }

    private int exactRoom() {
        return Math.min(bytes.room(trials), readAhead - orders.waiting());
    }

    private void emit(Effect effect) {
        effects.add(effect);
    }
}
