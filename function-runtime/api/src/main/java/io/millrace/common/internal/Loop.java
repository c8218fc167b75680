package io.millrace.common.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** A host's one deciding thread, with its clocks. Any thread may call these methods; tasks must not block. */
public interface Loop extends Executor {
    /** Elapsed time, for every deadline. */
    long nanoTime();

    /** Calendar time, only for what people read. */
    Instant now();

    void schedule(Duration delay, Runnable task);

    default CompletableFuture<Void> after(Duration delay) {
        CompletableFuture<Void> elapsed = new CompletableFuture<>();
        schedule(delay, () -> elapsed.complete(null));
        return elapsed;
    }

    /** Starts something on the loop, from any thread. */
    default <T> CompletableFuture<T> submit(Supplier<? extends CompletionStage<T>> action) {
        return CompletableFuture.supplyAsync(action, this).thenCompose(started -> started);
    }

    default Duration since(long nanoTime) {
        return Duration.ofNanos(nanoTime() - nanoTime);
    }

    default boolean hasElapsed(Duration duration, long sinceNanoTime) {
        return since(sinceNanoTime).compareTo(duration) >= 0;
    }
}
