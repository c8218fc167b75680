package io.millrace.engine.internal;

import static java.util.stream.Collectors.joining;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.failure.Throttle;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.engine.internal.lane.LaneTotals;
import io.millrace.engine.internal.lane.Ledger;
import io.millrace.engine.internal.memory.CallSizes;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs one function on this host: opens its lanes, starts workers for them, and watches their calls. Use it on the loop. */
public final class Dispatcher {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    /** How long a call may run before an operator is told, and how long an interrupted one has to end. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** What has been done in the dispatcher's life, and for how long a call was running or waiting on the rate limit. */
    public record Totals(Duration age, LaneTotals lanes, Duration busy) {}

    private final Loop loop;
    private final FunctionPolicy policy;

    private final Executor threads;
    private final SplittableRandom random;
    private final Experience experience;
    private final Permits<LaneRunner> permits;
    private final LaneRunner.Shared shared;
    private final long createdAt;
    private final Set<LaneRunner> lanes = new LinkedHashSet<>();
    private final Set<Worker> workers = Collections.synchronizedSet(new LinkedHashSet<>());
    private final AtomicBoolean watching = new AtomicBoolean();
    private LaneTotals ofClosedLanes = LaneTotals.NONE;
    private Throttle throttle = Throttle.OFF;
    private long throttledAt;
    private long successesThen;
    private long failuresThen;

    /** {@code random} becomes this dispatcher's alone. */
    public Dispatcher(
            Engine engine, FunctionPolicy policy, Handler handler, Executor threads, SplittableRandom random) {
        this.loop = engine.loop();
        this.policy = policy;

        this.threads = threads;
        this.random = random;
        this.createdAt = loop.nanoTime();
        this.throttledAt = createdAt;
        this.experience = new Experience(policy.retry(), engine.trusting(), createdAt);
        this.permits = new Permits<>(engine, policy, this::startWorker);
        this.shared = new LaneRunner.Shared(
                engine,
                policy,
                permits,
                experience,
                new CallSizes(engine.callMemory().limit()),
                handler,
                threads);
    }

    public LaneRunner open(String partition, LaneStart start, LaneOwner owner) {
        return opened(new LaneRunner(shared, partition, start, null, owner, random.split()));
    }

    /** A lane whose events take effect once. They are numbered from 0. */
    public LaneRunner open(String partition, Ledger ledger, Runnable roomFreed) {
        return opened(new LaneRunner(
                shared, partition, LaneStart.after(-1), ledger, LaneOwner.withoutLetters(roomFreed), random.split()));
    }

    private LaneRunner opened(LaneRunner lane) {
        lanes.add(lane);
        experience.countLanes(1);
        return lane;
    }

    /** Interrupts a lane's running calls, drops all that is unfinished, and fixes its mark where it is. */
    public void close(LaneRunner lane) {
        if (lanes.remove(lane)) {
            lane.close();
            experience.countLanes(-1);
            ofClosedLanes = ofClosedLanes.plus(lane.totals());
            workers()
                    .forEach(worker ->
                            worker.interruptIf(running -> running.lane().equals(lane)));
        }
    }

    public void leaseRenewed() {
        permits.review();
    }

    public void pause(boolean paused) {
        permits.pause(paused);
    }

    public Engine engine() {
        return shared.engine();
    }

    public Experience experience() {
        return experience;
    }

    public Totals totals() {
        return new Totals(
                loop.since(createdAt),
                lanes.stream().map(LaneRunner::totals).reduce(ofClosedLanes, LaneTotals::plus),
                permits.busyTime());
    }

    public boolean idle() {
        return permits.noneHeld();
    }

    /** Whether a call has ignored its interrupt, so that only a restart can free its partition. */
    public boolean stuck() {
        return running()
                .anyMatch(running -> loop.hasElapsed(
                        policy.timeout().plus(PATIENCE), running.call().startedAt()));
    }

    /** The lane's oldest call if it has been running for long, with its stack; or a long wait that the function asked for. */
    public Optional<Problem> slowness(LaneRunner lane) {
        return running()
                .filter(running -> running.lane().equals(lane)
                        && (running.call().interrupted()
                                || loop.hasElapsed(PATIENCE, running.call().startedAt())))
                .min(Comparator.comparingLong(running -> running.call().startedAt() - createdAt))
                .map(this::describe)
                .or(() -> Optional.of(permits.heldBackFor())
                        .filter(left -> left.compareTo(PATIENCE) > 0)
                        .map(left -> Problem.of("The function threw RetryAfter, and is held back for "
                                + left.toSeconds() + " s more.")));
    }

    /** Whether a call is in {@code System.exit}, from which it never returns. */
    public boolean hasACallThatExits() {
        return running()
                .flatMap(running -> Stream.ofNullable(running.thread()))
                .flatMap(thread -> Stream.of(thread.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
    }

    private Problem describe(Worker.Running running) {
        LaneCall call = running.call();
        String summary = call.interrupted()
                ? "%s has outlasted its timeout of %d ms, and has not ended since it was interrupted."
                        .formatted(call.subject(), policy.timeout().toMillis())
                : "%s has been running for %d s."
                        .formatted(call.subject(), loop.since(call.startedAt()).toSeconds());
        return new Problem(
                summary, running.thread() == null ? "" : place(running.thread().getStackTrace()));
    }

    /** The top frame, and then those that are not the JDK's, since a report has room for few. */
    private static String place(StackTraceElement[] stack) {
        return IntStream.range(0, stack.length)
                .filter(depth -> depth == 0 || !stack[depth].getClassName().matches("(java|jdk|sun)\\..*"))
                .limit(5)
                .mapToObj(depth -> "at %s.%s:%d"
                        .formatted(
                                stack[depth].getClassName(),
                                stack[depth].getMethodName(),
                                stack[depth].getLineNumber()))
                .collect(joining(" "));
    }

    /** On any thread. */
    private void startWorker(LaneRunner lane) {
        Worker worker = new Worker(shared, lane, workers::remove);
        workers.add(worker);
        threads.execute(worker);
        watchSoon();
    }

    /** One timer for all calls, since a timer for each would cost more than a small call does. */
    private void watchSoon() {
        if (!watching.get() && !watching.getAndSet(true)) {
            loop.schedule(
                    Collections.min(List.of(WATCH_INTERVAL, policy.timeout().dividedBy(4))), this::watch);
        }
    }

    private void watch() {
        workers()
                .forEach(worker -> worker.interruptIf(running ->
                        loop.hasElapsed(policy.timeout(), running.call().startedAt())));
        if (loop.hasElapsed(WATCH_INTERVAL, throttledAt)) {
            adjustThrottle();
        }
        watching.set(false);
        if (!workers.isEmpty() || throttle.perSecond() > 0) {
            watchSoon();
        }
    }

    private void adjustThrottle() {
        long successes = totals().lanes().successes();
        long failures = experience.possibleOverloads();
        Throttle next = throttle.next(successes - successesThen, failures - failuresThen);
        if (next.perSecond() != throttle.perSecond()) {
            permits.limitCallsPerSecond(next.perSecond());
            experience.slowedDown(next.perSecond() > 0);
            LOG.log(
                    Level.DEBUG,
                    "%s is limited to %.0f calls a second; 0 is no limit.".formatted(policy.name(), next.perSecond()));
        }
        throttle = next;
        throttledAt = loop.nanoTime();
        successesThen = successes;
        failuresThen = failures;
    }

    private Stream<Worker.Running> running() {
        return workers().stream().flatMap(worker -> worker.running().stream());
    }

    private List<Worker> workers() {
        return List.copyOf(workers);
    }
}
