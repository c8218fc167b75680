package io.millrace.engine.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one call after another for as long as the dispatcher has any, so that no thread is started per event. */
final class Worker implements Runnable {
    private static final long TIME_SLICE = Duration.ofMillis(10).toNanos();

    private final Dispatcher dispatcher;
    private final Handler handler;

    /** The call in hand. The dispatcher's monitor guards it. */
    @Nullable
    Call call;

    private volatile @Nullable Thread thread;

    Worker(Dispatcher dispatcher, Handler handler) {
        this.dispatcher = dispatcher;
        this.handler = handler;
    }

    @Override
    public void run() {
        continueAfter(null);
    }

    /** Called under the dispatcher's monitor, so the interrupt cannot reach a later call. */
    void interrupt() {
        if (call != null && !call.interrupted()) {
            call.interrupt();
            Optional.ofNullable(thread).ifPresent(Thread::interrupt);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void continueAfter(@Nullable Throwable lastFailure) {
        thread = Thread.currentThread();
        Call next = dispatcher.exchange(this, lastFailure);
        long sliceStart = next == null ? 0 : next.startedAt;
        while (next != null) {
            if (next.startedAt - sliceStart > TIME_SLICE) {
                // Virtual threads are not preempted, and a function that never blocks would keep its carrier for ever.
                Thread.yield();
                sliceStart = next.startedAt;
            }
            CompletableFuture<?> result = start(next);
            if (!result.isDone()) {
                thread = null;
                result.whenCompleteAsync((unused, failure) -> continueAfter(failure), dispatcher.threads);
                return;
            }
            Throwable failure = result.isCompletedExceptionally()
                    ? result.handle((unused, cause) -> cause).join()
                    : null;
            next = dispatcher.exchange(this, failure);
        }
    }

    private CompletableFuture<?> start(Call next) {
        try {
            return handler.handle(next).toCompletableFuture();
        } catch (Throwable failure) {
            return failedFuture(failure);
        }
    }
}
