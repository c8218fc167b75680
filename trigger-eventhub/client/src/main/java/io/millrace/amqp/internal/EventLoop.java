package io.millrace.amqp.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.impl.ContextInternal;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One thread for sockets and timers, of its own so that an app's other work cannot hold up a heartbeat. */
public final class EventLoop implements Loop, AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setUseDaemonThread(true)
            // Nothing here runs on a Vert.x context for long, and an idle host need not wake each second to see that.
            .setBlockedThreadCheckInterval(Duration.ofMinutes(1).toMillis())
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    private final io.netty.channel.EventLoop thread = ((ContextInternal) vertx.getOrCreateContext()).nettyEventLoop();

    public Vertx vertx() {
        return vertx;
    }

    /** Once the loop is closed, tasks are dropped. */
    @Override
    public void execute(Runnable task) {
        try {
            thread.execute(() -> Bugs.guard(task));
        } catch (RejectedExecutionException closed) {
            // Nothing that the task could act on is left.
        }
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        timer(delay, task);
    }

    /** Returns what cancels the task. */
    public Runnable timer(Duration delay, Runnable task) {
        try {
            var timer = thread.schedule(() -> Bugs.guard(task), delay.toNanos(), TimeUnit.NANOSECONDS);
            return () -> timer.cancel(false);
        } catch (RejectedExecutionException closed) {
            return () -> {};
        }
    }

    @Override
    public <T> CompletableFuture<T> submit(Supplier<? extends CompletionStage<T>> action) {
        CompletableFuture<Boolean> onLoop = thread.inEventLoop() ? completedFuture(true) : new CompletableFuture<>();
        CompletableFuture<T> result = onLoop.thenCompose(unused -> action.get());
        if (!onLoop.isDone()) {
            execute(() -> onLoop.complete(true));
        }
        return result;
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
