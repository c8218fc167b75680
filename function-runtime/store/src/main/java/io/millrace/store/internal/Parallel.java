package io.millrace.store.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Store requests that do not depend on each other. */
public final class Parallel {
    private Parallel() {}

    /** Platform threads, since busy functions can keep every carrier of virtual ones. Idle ones end by themselves. */
    public static ThreadPoolExecutor pool(String name, int size) {
        var pool = new ThreadPoolExecutor(
                size,
                size,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name(name + "-", 0).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Gives the results in order, or throws the first failure and starts no more. */
    public static <T> List<T> all(List<Callable<T>> requests, Executor threads) throws IOException {
        List<FutureTask<T>> started = requests.stream().map(FutureTask::new).toList();
        started.forEach(threads::execute);
        try {
            List<T> results = new ArrayList<>();
            for (FutureTask<T> request : started) {
                results.add(request.get());
            }
            return results;
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof IOException known ? known : new IOException(failed.getCause());
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            started.forEach(request -> request.cancel(false));
        }
    }
}
