package io.millrace.engine.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.lane.LaneCall;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds one permit, and runs call after call for as long as there are any, so that no thread is started per event. */
final class Worker implements Runnable {
    private static final long TIME_SLICE = Duration.ofMillis(10).toNanos();

    private final LaneRunner.Shared function;
    private final Engine engine;

    private final Executor threads;
    private final Consumer<Worker> ended;

    // Our monitor guards these, so that an interrupt cannot reach a later call.
    private LaneRunner lane;
    private @Nullable LaneCall call;
    private @Nullable Thread thread;

    Worker(LaneRunner.Shared function, LaneRunner first, Consumer<Worker> ended) {
        this.function = function;
        this.engine = function.engine();
        this.threads = function.threads();
        this.lane = first;
        this.ended = ended;
    }

    @Override
    public void run() {
        continueAfter(null);
    }

    /** A call that is running, or waiting for memory. */
    record Running(LaneRunner lane, LaneCall call, @Nullable Thread thread) {}

    synchronized Optional<Running> running() {
        return Optional.ofNullable(call).map(current -> new Running(lane, current, thread));
    }

    synchronized void interruptIf(Predicate<Running> due) {
        if (call != null && !call.interrupted() && due.test(new Running(lane, call, thread))) {
            call.interrupt();
            Optional.ofNullable(thread).ifPresent(Thread::interrupt);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void continueAfter(@Nullable Throwable lastFailure) {
        try {
            LaneCall next = next(lastFailure);
            long sliceStart = next == null ? 0 : next.startedAt();
            while (next != null) {
                if (next.startedAt() - sliceStart > TIME_SLICE) {
                    // Virtual threads are not preempted, and a function that never blocks would keep its carrier for
                    // ever.
                    Thread.yield();
                    sliceStart = next.startedAt();
                }
                CompletableFuture<?> result = admitAndCall(next);
                if (!result.isDone()) {
                    runOn(null);
                    result.whenCompleteAsync((unused, failure) -> continueAfter(failure), threads);
                    return;
                }
                next = next(
                        result.isCompletedExceptionally()
                                ? result.handle((unused, cause) -> cause).join()
                                : null);
            }
            ended.accept(this);
        } catch (Throwable bug) {
            Bugs.fatal(bug);
        }
    }

    /** Hands in the call that has ended, if there is one, and takes the next from this lane or any other. */
    private @Nullable LaneCall next(@Nullable Throwable failure) {
        LaneCall last;
        synchronized (this) {
            last = call;
            call = null;
            Thread.interrupted();
        }
        LaneRunner from = lane;
        LaneCall next = from.exchange(
                last, last != null && last.timedOut() ? timedOut() : failure == null ? null : Failures.unwrap(failure));
        while (next == null) {
            from = function.permits().exchange();
            if (from == null) {
                return null;
            }
            next = from.exchange(null, null);
        }
        synchronized (this) {
            lane = from;
            call = next;
            thread = Thread.currentThread();
        }
        return next;
    }

    private CompletableFuture<?> admitAndCall(LaneCall next) {
        if (next.passUnless(function.policy().filter().fresh())) {
            return completedFuture(true);
        }
        long input = next.inputBytes();
        long needed = function.sizes().expected(input);
        if (engine.callMemory().isNegligible(needed)) {
            return call(next, input, 0);
        }
        CompletableFuture<Void> admitted = engine.callMemory().acquire(needed);
        return admitted.isDone()
                ? call(next, input, needed)
                : admitted.thenComposeAsync(unused -> callLate(next, input, needed), threads);
    }

    private CompletableFuture<?> callLate(LaneCall next, long input, long reserved) {
        long now = engine.loop().nanoTime();
        // The calls that went first may have filled the budget with their outputs meanwhile.
        if (next.stopRequested() || !engine.leased(now) || engine.budget().overdrawn()) {
            engine.callMemory().release(reserved);
            return failedFuture(new NotStarted());
        }
        next.startsAt(now);
        runOn(Thread.currentThread());
        try {
            return call(next, input, reserved);
        } finally {
            runOn(null);
        }
    }

    private CompletableFuture<?> call(LaneCall next, long input, long reserved) {
        try {
            return lane.handler().handle(next).toCompletableFuture();
        } catch (Throwable failure) {
            return failedFuture(failure);
        } finally {
            function.sizes().measured(input, next.decodedBytes(), next.outputBytes());
            if (reserved > 0) {
                engine.callMemory().release(reserved);
            }
        }
    }

    private synchronized void runOn(@Nullable Thread current) {
        if (current != null || Thread.currentThread().equals(thread)) {
            thread = current;
        }
    }

    private TimeoutException timedOut() {
        FunctionPolicy policy = function.policy();
        return new TimeoutException(
                "The call outlasted its timeout of %d ms. Raise millrace.functions.%s.timeout if it needs longer."
                        .formatted(policy.timeout().toMillis(), policy.name()));
    }
}
