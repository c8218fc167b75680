package io.millrace.engine.internal;

import static java.util.Objects.requireNonNullElseGet;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.lane.Effect;
import io.millrace.engine.internal.lane.Lane;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.engine.internal.lane.LaneTotals;
import io.millrace.engine.internal.lane.Ledger;
import io.millrace.engine.internal.memory.CallSizes;
import io.millrace.engine.internal.memory.LaneBytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a {@link Lane}: it passes each message in under its monitor, and carries out the effects. This is all
 * that a trigger sees of the engine. Any thread may call it.
 */
public final class LaneRunner {
    /**
     * What a lane shares with the other lanes of its function.
     *
     * @param threads for work that is too slow for the loop
     */
    record Shared(
            Engine engine,
            FunctionPolicy policy,
            Permits<LaneRunner> permits,
            Experience experience,
            CallSizes sizes,
            Handler handler,
            Executor threads) {}

    private final Engine engine;
    private final Loop loop;
    private final FunctionPolicy policy;
    private final Permits<LaneRunner> permits;
    private final CallSizes sizes;
    private final Handler handler;
    private final LaneBytes bytes;
    private final Lane lane;
    private final LaneEffects effects;
    private final Executor keyFinder;
    private final Overlap overlap = new Overlap();

    private boolean lookPlanned;

    /** Whether it waits for a permit, or a worker with one is on its way. */
    private boolean awaitsWorker;

    private volatile int maxBatch = Integer.MAX_VALUE;
    private volatile @Nullable Mark finalMark;

    LaneRunner(
            Shared function,
            String partition,
            LaneStart start,
            @Nullable Ledger ledger,
            LaneOwner owner,
            RandomGenerator random) {
        this.engine = function.engine();
        this.loop = engine.loop();
        this.policy = function.policy();
        this.permits = function.permits();
        this.sizes = function.sizes();
        this.handler = ledger == null ? function.handler() : ledger.around(function.handler());
        this.bytes = new LaneBytes(engine.budget(), policy, this::bytesGranted);
        this.lane = new Lane(policy, start, ledger, function.experience(), bytes, random, loop.nanoTime());
        this.effects = new LaneEffects(this, lane, function, partition, owner);
        this.keyFinder = (policy.ordering() == Ordering.KEY && policy.key().inBody())
                        || policy.filter().inBody()
                ? new SerialExecutor(function.threads())
                : Runnable::run;
    }

    /** About how many more events would fit. It gives 0 until they are worth fetching in bulk. */
    public synchronized int room() {
        return lane.room();
    }

    /**
     * Takes the next events of the partition, in order.
     *
     * @param lastInPartition the sequence number at which the partition was last known to end
     * @param prepare gets those that fit, and gives what stands for each in the lane
     * @return how many fitted; the rest must be offered again once there is room
     */
    public int offer(
            List<? extends Incoming> events,
            long lastInPartition,
            Function<List<? extends Incoming>, List<? extends Incoming>> prepare) {
        int count;
        synchronized (this) {
            count = lane.admit(events, lastInPartition);
        }
        if (count > 0) {
            List<? extends Incoming> admitted = prepare.apply(events.subList(0, count));
            keyFinder.execute(() -> {
                BitSet refused = policy.filter().refused(admitted);
                List<Optional<String>> keys = new ArrayList<>();
                for (int i = 0; policy.ordering() == Ordering.KEY && i < admitted.size(); i++) {
                    keys.add(
                            refused.get(i) || admitted.get(i).isPassed()
                                    ? Optional.empty()
                                    : policy.key().reader().apply(admitted.get(i)));
                }
                // The loop has other lanes to fill first, and a worker that began now would soon find nothing more.
                tell(now -> lane.added(admitted, keys, refused, now), loop);
            });
        }
        return count;
    }

    /** Tries one event once. It completes on the loop with the call's reply, once its outputs are written too. */
    public CompletableFuture<Optional<Object>> callOnce(Incoming event) {
        CompletableFuture<Optional<Object>> result = new CompletableFuture<>();
        keyFinder.execute(() -> {
            Optional<String> key =
                    policy.ordering() == Ordering.KEY ? policy.key().reader().apply(event) : Optional.empty();
            boolean told = tell(
                    now -> {
                        effects.expectAnswer(result);
                        return lane.callOnce(event, key, result, now);
                    },
                    Runnable::run);
            if (!told) {
                loop.execute(() -> result.completeExceptionally(new NotStarted()));
            }
        });
        return result;
    }

    /** Makes dead letters of the events that are set aside, since no later event will come to show whose fault that is. */
    public void giveUpOnSetAside() {
        tell(lane::giveUpOnSetAside);
    }

    /**
     * Makes an event's letter final if it is only set aside, so that it can be redriven. False if later events wait behind it, since the
     * lane must then try it again by itself, and in its order.
     */
    public synchronized boolean releaseLetter(long sequenceNumber) {
        if (lane.isSetAside(sequenceNumber)) {
            releaseLetters();
        }
        return !lane.isSetAside(sequenceNumber);
    }

    /** Gives up on what is set aside, provided that no later event waits behind it. */
    public synchronized void releaseLetters() {
        if (lane.onlyLettersAreLeft()) {
            tell(lane::giveUpOnSetAside, loop);
        }
    }

    /** Reads or changes the lane's ledger while the lane stands still, even once it is closed. It gets what is unfinished. */
    public synchronized <T> T exclusively(Function<Stream<Incoming>, T> action) {
        return action.apply(lane.unfinished());
    }

    /** Changes the lane's ledger after all events that have been offered are in it, and then looks for work. */
    public void afterOffered(Runnable change) {
        keyFinder.execute(() -> tell(now -> {
            change.run();
            return lane.ticked(now);
        }));
    }

    /** Looks for work again, because its ledger is less backed up. */
    public void resume() {
        tell(lane::ticked);
    }

    /** Gives each call at most this many events. */
    public void limitBatches(int most) {
        maxBatch = most;
    }

    public synchronized Mark mark() {
        return requireNonNullElseGet(finalMark, lane::mark);
    }

    public synchronized LaneTotals totals() {
        return lane.totals();
    }

    /** When the oldest event that it holds unfinished was enqueued. */
    public synchronized Optional<Instant> oldestUnfinished() {
        return lane.oldestUnfinished();
    }

    /** What is failing in the lane, or in its outputs. Ask on the loop. */
    public Optional<Problem> problem() {
        Optional<Problem> failing;
        synchronized (this) {
            failing = lane.problem();
        }
        return failing.or(() -> engine.outbox().problem(effects));
    }

    /** Whether its events wait only because the settings or an operator say so. */
    public boolean waitsByChoice() {
        synchronized (this) {
            if (lane.fillsABatch()) {
                return true;
            }
        }
        return permits.waitsByChoice();
    }

    /** Starts no more calls. Completes on the loop once running calls, their outputs and dead letters are done. */
    public CompletableFuture<Void> drain() {
        tell(now -> lane.drain());
        return effects.drained();
    }

    Handler handler() {
        return handler;
    }

    boolean isClosed() {
        return finalMark != null;
    }

    /** Drops all that is unfinished, and fixes the mark where it is. */
    synchronized void close() {
        if (finalMark == null) {
            lane.drain();
            finalMark = lane.mark();
            bytes.close();
            effects.close();
        }
    }

    /**
     * Takes a worker's ended call, and gives it the next. A worker that gets null must give its permit back.
     *
     * @param ended null if the worker has just been given a permit for this lane
     */
    @Nullable
    LaneCall exchange(@Nullable LaneCall ended, @Nullable Throwable failure) {
        long now = loop.nanoTime();
        LaneCall next = null;
        boolean needsWorker;
        synchronized (this) {
            if (finalMark != null) {
                return null;
            }
            if (ended == null) {
                awaitsWorker = false;
            } else {
                overlap.ended(ended, now);
                effects.carryOut(lane.ended(ended, failure, now));
            }
            if ((ended == null ? engine.leased(now) : failure == null && permits.mayKeep(now))
                    && overlap.allowsAnother()
                    && lane.hasWork(now)) {
                next = lane.take(Math.min(maxBatch, permits.maxBatch()), sizes.maxInput(), now);
                overlap.started(next);
            }
            needsWorker = needsWorker(now);
        }
        if (next != null) {
            permits.started(next.size());
        }
        if (needsWorker) {
            // A worker that is about to give its permit back will take the request itself.
            permits.request(this, next != null);
        }
        return next;
    }

    void tell(LongFunction<List<Effect>> message) {
        tell(message, Runnable::run);
    }

    /** False if the lane is closed. */
    private boolean tell(LongFunction<List<Effect>> message, Executor requestFrom) {
        long now = loop.nanoTime();
        boolean needsWorker;
        synchronized (this) {
            if (finalMark != null) {
                return false;
            }
            effects.carryOut(message.apply(now));
            needsWorker = needsWorker(now);
        }
        if (needsWorker) {
            requestFrom.execute(() -> permits.request(this, true));
        }
        return true;
    }

    private boolean needsWorker(long now) {
        boolean mayHaveOne = overlap.allowsAnother();
        boolean hasWork = !awaitsWorker && (mayHaveOne || !lookPlanned) && lane.hasWork(now);
        if (hasWork && !mayHaveOne) {
            lookPlanned = true;
            loop.schedule(Overlap.LOOK_INTERVAL, () -> tell(this::look));
        }
        awaitsWorker |= hasWork && mayHaveOne;
        effects.carryOut(lane.changed());
        return hasWork && mayHaveOne;
    }

    private List<Effect> look(long now) {
        lookPlanned = false;
        overlap.look(now);
        return List.of();
    }

    private void bytesGranted(long granted) {
        synchronized (this) {
            bytes.reserve(granted);
        }
        tell(now -> lane.changed());
    }
}
