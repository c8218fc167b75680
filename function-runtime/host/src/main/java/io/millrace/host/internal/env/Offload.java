package io.millrace.host.internal.env;

import io.millrace.common.internal.Loop;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs blocking work away from the loop. */
public interface Offload {
    interface Action {
        void run() throws Exception;
    }

    <T> CompletableFuture<T> call(Callable<T> work);

    default CompletableFuture<?> run(Action action) {
        return call(() -> {
            action.run();
            return true;
        });
    }

    static Offload to(Executor threads, Loop loop) {
        return new Offload() {
            @Override
            public <T> CompletableFuture<T> call(Callable<T> work) {
                CompletableFuture<T> result = new CompletableFuture<>();
                threads.execute(() -> {
                    try {
                        T value = work.call();
                        loop.execute(() -> result.complete(value));
                    } catch (Throwable failure) {
                        loop.execute(() -> result.completeExceptionally(failure));
                    }
                });
                return result;
            }
        };
    }
}
