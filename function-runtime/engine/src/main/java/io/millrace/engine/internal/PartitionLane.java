package io.millrace.engine.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.FunctionPolicy.Batching;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries one partition's events from offered to finished. */
final class PartitionLane extends CallSource implements Lane {
    private static final int MIN_READ_AHEAD = 4000;

    private final Dispatcher dispatcher;
    private final FunctionPolicy policy;
    private final Owner owner;
    private final Strands strands;
    private final Progress progress;
    private final LaneAccount account;
    private final Setbacks setbacks;
    private final int readAhead;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();

    private long lastInPartition;

    /** Calls, shipments of outputs and dead letters that have begun and not ended. */
    private int unsettled;

    private boolean ownerAwaitsRoom;
    private boolean fillTimerSet;
    private volatile boolean stopping;
    private @Nullable Mark finalMark;

    PartitionLane(Dispatcher dispatcher, String partition, Progress progress, Owner owner) {
        this.dispatcher = dispatcher;
        this.policy = dispatcher.policy;
        this.owner = owner;
        this.progress = progress;
        this.strands = new Strands(policy.ordering());
        this.account = new LaneAccount(dispatcher.budget, policy);
        this.setbacks = new Setbacks(
                this, dispatcher, strands, owner, new LaneFaults(policy.name(), partition, dispatcher.loop));
        // Behind one slow key, the others need the whole window to keep going.
        this.readAhead = policy.ordering() == Ordering.KEY
                ? Mark.WINDOW
                : Math.max(MIN_READ_AHEAD, 2 * policy.batching().maxSize());
    }

    @Override
    public int room() {
        synchronized (dispatcher) {
            ownerAwaitsRoom = !worthFetching();
            return ownerAwaitsRoom ? 0 : exactRoom();
        }
    }

    @Override
    public int offer(List<? extends Incoming> events, long lastInPartition) {
        // Finding a key can mean parsing a body, which the function's workers should not wait for.
        List<Optional<String>> keys = policy.ordering() == Ordering.KEY
                ? events.stream().map(policy.key()).toList()
                : List.of();
        synchronized (dispatcher) {
            if (stopping || events.isEmpty()) {
                return 0;
            }
            this.lastInPartition = lastInPartition;
            int admitted = account.admit(events, this::budgetGranted);
            long now = dispatcher.loop.nanoTime();
            for (int i = 0; i < admitted; i++) {
                add(events.get(i), keys.isEmpty() ? null : keys.get(i).orElse(null), now);
            }
            dispatcher.considerAfterThisTurn(this);
            changed();
            return admitted;
        }
    }

    @Override
    public Mark mark() {
        synchronized (dispatcher) {
            return finalMark == null ? progress.mark() : finalMark;
        }
    }

    @Override
    public Optional<Instant> oldestUnfinished() {
        synchronized (dispatcher) {
            return progress.oldestOpen().map(Position::enqueuedTime);
        }
    }

    @Override
    public Optional<String> fault() {
        synchronized (dispatcher) {
            return dispatcher.overdueCall(this).or(setbacks::oldest).or(() -> dispatcher.outbox.fault(this));
        }
    }

    @Override
    public CompletableFuture<Void> drain() {
        synchronized (dispatcher) {
            stopping = true;
            changed();
            return drained;
        }
    }

    @Override
    public void close() {
        synchronized (dispatcher) {
            if (finalMark == null) {
                stopping = true;
                finalMark = progress.mark();
                dispatcher.forget(this);
                strands.clear();
                progress.clear();
                account.close();
                dispatcher.loop.execute(() -> drained.complete(null));
            }
        }
    }

    @Override
    @Nullable
    Call next(int maxSize, long now) {
        int size = Math.min(maxSize, setbacks.batchLimit());
        if (!hasWork() || waitsToFill(size, now)) {
            return null;
        }
        unsettled++;
        List<Slot> slots = strands.take(size, policy.batching().maxBytes(), progress.horizon());
        return new Call(this, policy.name(), slots, lastInPartition, now);
    }

    @Override
    void ended(Call call, @Nullable Throwable failure, long now) {
        settle(() -> {
            if (failure != null) {
                setbacks.failed(call.slots, failure, now);
            } else if (call.rejections().size() < call.slots.size()) {
                succeeded(call);
            } else {
                setbacks.allRejected(call, now);
            }
        });
    }

    @Override
    boolean hasWork() {
        Slot next = strands.next();
        return !stopping
                && next != null
                && next.sequenceNumber <= progress.horizon()
                && !account.outputsBackedUp()
                && !setbacks.deadLettersBackedUp();
    }

    @Override
    boolean stopping() {
        return stopping;
    }

    private void add(Incoming event, @Nullable String key, long now) {
        if (progress.finishedByEarlierOwner(event.sequenceNumber())) {
            Slot slot = Strands.detached(event);
            progress.add(slot);
            finish(List.of(slot));
            return;
        }
        if (key == null && policy.ordering() == Ordering.KEY) {
            dispatcher.countKeyless();
        }
        progress.add(strands.add(event, key, now));
    }

    private boolean waitsToFill(int size, long now) {
        Batching batching = policy.batching();
        if (batching.maxWait().isZero()) {
            return false;
        }
        Slot first = requireNonNull(strands.next());
        Duration left = batching.maxWait().minusNanos(now - first.arrivedAt);
        boolean full =
                strands.waiting() >= size || strands.waitingBytes() >= batching.maxBytes() || account.room() == 0;
        if (full || first.history != null || !left.isPositive()) {
            return false;
        }
        if (!fillTimerSet) {
            fillTimerSet = true;
            later(left, () -> fillTimerSet = false);
        }
        return true;
    }

    private void succeeded(Call call) {
        dispatcher.countSuccess(call.slots.size());
        strands.release(call.slots);
        List<Slot> handled = setbacks.succeeded(call);
        if (call.outputs().isEmpty()) {
            finish(handled);
        } else {
            ship(call.outputs(), handled);
        }
    }

    private void ship(List<Outbox.Item> outputs, List<Slot> slots) {
        long bytes = Outbox.cost(outputs);
        account.takeOutputs(bytes);
        unsettled++;
        dispatcher.outbox.ship(
                this,
                outputs,
                refusal -> settle(() -> {
                    account.releaseOutputs(bytes);
                    if (refusal == null) {
                        finish(slots);
                    } else {
                        slots.forEach(slot -> setbacks.deadLetter(slot, refusal));
                    }
                }));
    }

    /** Starts a piece of work on the loop, which a drain waits for, and takes its outcome under the monitor. */
    <T> void await(Supplier<CompletionStage<T>> work, Consumer<T> outcome) {
        unsettled++;
        dispatcher.loop.execute(() -> work.get().thenAccept(result -> {
            synchronized (dispatcher) {
                settle(() -> outcome.accept(result));
            }
        }));
    }

    void finish(List<Slot> slots) {
        account.releaseEvents(progress.finish(slots));
    }

    private void budgetGranted(long bytes) {
        synchronized (dispatcher) {
            account.reserve(bytes);
            changed();
        }
    }

    /** Ends one unsettled piece of work, unless the lane was closed meanwhile. */
    private void settle(Runnable outcome) {
        if (finalMark == null) {
            unsettled--;
            outcome.run();
            changed();
        }
    }

    /** Takes a step under the monitor after a delay, unless the lane is stopping by then. */
    void later(Duration delay, Runnable step) {
        dispatcher.loop.schedule(delay, () -> {
            synchronized (dispatcher) {
                if (!stopping) {
                    step.run();
                    changed();
                }
            }
        });
    }

    /** Tells whoever may have been waiting for the lane's state to change. */
    private void changed() {
        if (stopping && unsettled == 0) {
            dispatcher.loop.execute(() -> drained.complete(null));
        }
        if (ownerAwaitsRoom && worthFetching()) {
            ownerAwaitsRoom = false;
            dispatcher.loop.execute(owner::roomFreed);
        }
        dispatcher.consider(this);
    }

    private boolean worthFetching() {
        boolean runningLow = account.atMostHalfFull() && strands.waiting() <= readAhead / 2;
        // With calls to spare and none that can start, even a little room may hold another key's event.
        boolean hungry = fillTimerSet || (policy.ordering() == Ordering.KEY && strands.next() == null);
        return !stopping && (runningLow || hungry) && exactRoom() > 0;
    }

    private int exactRoom() {
        return Math.min(account.room(), readAhead - strands.waiting());
    }
}
