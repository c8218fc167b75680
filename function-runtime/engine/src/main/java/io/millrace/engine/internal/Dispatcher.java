package io.millrace.engine.internal;

import io.millrace.api.Ordering;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one function on this host: takes calls from its lanes in turn, within its limits, and watches their time. */
public final class Dispatcher {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    /** How long an interrupted call has to end before the host counts as broken. */
    private static final Duration INTERRUPT_GRACE = Duration.ofSeconds(30);

    final FunctionPolicy policy;
    final Loop loop;
    final Executor threads;
    final ByteBudget budget;
    final RandomGenerator random;
    final FailureJudge judge;
    final Outbox outbox = new Outbox(this);

    private final Handler handler;
    private final RateLimit rateLimit;
    private final Queue<CallSource> ready = new ArrayDeque<>();
    private final Set<Worker> workers = new LinkedHashSet<>();

    /** Whether some worker is about to look for a call, so that starting another would be a waste. */
    private boolean seeking;

    private boolean watching;
    private boolean awaitingRate;
    private boolean paused;
    private long permittedUntil;
    private final long createdAt;
    private final Stopwatch busyTime = new Stopwatch();
    private long successes;
    private long events;
    private long keyless;

    /** Starts no call before {@link #permitUntil}. {@code random} becomes this dispatcher's alone. */
    public Dispatcher(
            FunctionPolicy policy,
            Handler handler,
            Loop loop,
            Executor threads,
            ByteBudget budget,
            RandomGenerator random) {
        this.policy = policy;
        this.handler = handler;
        this.loop = loop;
        this.threads = threads;
        this.budget = budget;
        this.random = random;
        this.judge = new FailureJudge(policy.retry());
        this.createdAt = loop.nanoTime();
        this.permittedUntil = createdAt;
        this.rateLimit = new RateLimit(policy.rateLimit(), permittedUntil);
    }

    /** Opens a lane for the events after a sequence number, of which it will pass over those in {@link Mark#beyond}. */
    public Lane open(String partition, long after, BitSet finishedBeyond, Lane.Owner owner) {
        return new PartitionLane(this, partition, new Progress(after, finishedBeyond), owner);
    }

    /** Tries one event once, outside any order. Completes on the loop, once its outputs are written too. */
    public synchronized CompletableFuture<Void> callOnce(Incoming event) {
        SingleCall call = new SingleCall(this, event);
        consider(call);
        return call.result;
    }

    /** Allows calls to start, and outputs to be sent, until the loop's clock reads this. */
    public synchronized void permitUntil(long nanoTime) {
        permittedUntil = nanoTime;
        outbox.postFlush();
        wake();
    }

    public synchronized void pause(boolean paused) {
        this.paused = paused;
        wake();
    }

    /** Takes another host's success as evidence that failures here are the events' own fault. */
    public synchronized void succeededElsewhere() {
        judge.succeeded();
    }

    /** Notes that another host has given up on an event while no call succeeded, so that this one need not. */
    public synchronized void allowanceSpentElsewhere() {
        judge.allowanceSpentElsewhere(loop.nanoTime());
    }

    /**
     * What has been done in the dispatcher's life.
     *
     * @param successes calls that succeeded
     * @param events in those calls
     * @param busy for how long a call was running, or waiting on the rate limit
     * @param keyless events that came without a key under {@link Ordering#KEY}
     */
    public record Totals(Duration age, long successes, long events, Duration busy, long keyless) {}

    public synchronized Totals totals() {
        long now = loop.nanoTime();
        return new Totals(Duration.ofNanos(now - createdAt), successes, events, busyTime.until(now), keyless);
    }

    public synchronized boolean idle() {
        return workers.isEmpty();
    }

    /** Whether a call has ignored its interrupt, so that only a restart can free its partition. */
    public synchronized boolean stuck() {
        return calls().anyMatch(call -> loop.hasElapsed(policy.timeout().plus(INTERRUPT_GRACE), call.startedAt));
    }

    /** Takes a worker's ended call, if it has one, and gives it the next. A worker that gets null must end. */
    synchronized @Nullable Call exchange(Worker worker, @Nullable Throwable failure) {
        long now = loop.nanoTime();
        Call ended = worker.call;
        boolean otherSeeker = ended != null && seeking;
        if (ended != null) {
            seeking = true;
            Thread.interrupted();
            ended.end();
            ended.source.ended(
                    ended, ended.interrupted() ? timedOut() : failure == null ? null : Failures.unwrap(failure), now);
        }
        seeking = otherSeeker;
        Call next = take(now);
        worker.call = next;
        if (next == null) {
            workers.remove(worker);
        } else {
            wake();
        }

        busyTime.set(!workers.isEmpty() || (awaitingRate && !ready.isEmpty()), now);
        return next;
    }

    /** Queues a source if it has work. */
    void consider(CallSource source) {
        enqueue(source);
        wake();
    }

    /** The same from the loop, which has other lanes to fill first. A worker that began now would only wait for this monitor. */
    void considerAfterThisTurn(CallSource source) {
        enqueue(source);
        wake(worker -> loop.execute(() -> threads.execute(worker)));
    }

    /** Starts a worker if one could find a call. Each that does wakes the next. */
    void wake() {
        wake(threads);
    }

    private void wake(Executor start) {
        if (!seeking && !ready.isEmpty() && workers.size() < policy.maxConcurrency() && !awaitingRate && !paused) {
            seeking = true;
            Worker worker = new Worker(this, handler);
            workers.add(worker);
            start.execute(worker);
            startWatching();
        }
    }

    void forget(CallSource source) {
        ready.remove(source);
        outbox.drop(source);
        workers.stream()
                .filter(worker -> worker.call != null && worker.call.source.equals(source))
                .forEach(Worker::interrupt);
    }

    boolean permitted() {
        return loop.nanoTime() - permittedUntil < 0;
    }

    void countSuccess(int eventsInCall) {
        successes++;
        events += eventsInCall;
        judge.succeeded();
    }

    void countKeyless() {
        if (keyless++ == 0) {
            loop.execute(
                    () -> LOG.log(
                            Level.WARNING,
                            policy.name() + " orders by key, but an event has none. Such events "
                                    + "run one at a time in each partition. Check the trigger's 'key' attribute, or have senders set a key."));
        }
    }

    Optional<String> overdueCall(CallSource source) {
        return calls().filter(call -> call.source.equals(source) && call.interrupted())
                .findFirst()
                .map(call ->
                        "The call for event %d has outlasted its timeout of %d ms, and has not ended since it was interrupted."
                                .formatted(
                                        call.slots.getFirst().sequenceNumber,
                                        policy.timeout().toMillis()));
    }

    private @Nullable Call take(long now) {
        if (paused || now - permittedUntil >= 0 || (budget.overdrawn() && !outbox.isEmpty()) || awaitsRate(now)) {
            return null;
        }
        while (!ready.isEmpty()) {
            CallSource source = ready.remove();
            source.queued = false;
            Call call = source.next(rateLimit.maxBatch(), now);
            if (call != null) {
                rateLimit.spend(call.slots.size(), now);
                enqueue(source);
                return call;
            }
        }
        return null;
    }

    private void enqueue(CallSource source) {
        if (!source.queued && source.hasWork()) {
            source.queued = true;
            ready.add(source);
        }
    }

    private boolean awaitsRate(long now) {
        long wait = rateLimit.nanosToWait(now);
        if (wait > 0 && !awaitingRate) {
            awaitingRate = true;
            loop.schedule(Duration.ofNanos(wait), this::rateAllows);
        }
        return wait > 0;
    }

    private synchronized void rateAllows() {
        awaitingRate = false;
        wake();
        busyTime.set(!workers.isEmpty(), loop.nanoTime());
    }

    /** One timer for all calls, since a timer for each would cost more than a small call does. */
    private void startWatching() {
        if (!watching && !workers.isEmpty()) {
            watching = true;
            loop.schedule(
                    Collections.min(List.of(WATCH_INTERVAL, policy.timeout().dividedBy(4))), this::interruptOverdue);
        }
    }

    private synchronized void interruptOverdue() {
        workers.stream()
                .filter(worker -> worker.call != null && loop.hasElapsed(policy.timeout(), worker.call.startedAt))
                .forEach(Worker::interrupt);
        watching = false;
        startWatching();
    }

    private Stream<Call> calls() {
        return workers.stream().flatMap(worker -> Stream.ofNullable(worker.call));
    }

    private TimeoutException timedOut() {
        return new TimeoutException(
                "The call outlasted its timeout of %d ms. Raise millrace.functions.%s.timeout if it needs longer."
                        .formatted(policy.timeout().toMillis(), policy.name()));
    }
}
