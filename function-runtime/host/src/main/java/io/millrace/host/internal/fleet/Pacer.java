package io.millrace.host.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Repeats a step, never twice at once: after the delay that the step gives, or sooner if asked. */
public final class Pacer {
    /** The least time from one step's start to the next, which gathers a burst of requests into few steps. */
    private static final Duration SOON = Duration.ofMillis(20);

    private final Loop loop;
    private final Supplier<CompletableFuture<Duration>> step;
    private long turn;
    private long startedAt;
    private boolean running;
    private boolean askedFor;
    private boolean stopped;

    /** Nothing runs before the first {@link #soon}. */
    public Pacer(Loop loop, Supplier<CompletableFuture<Duration>> step) {
        this.loop = loop;
        this.step = step;
        this.startedAt = loop.nanoTime() - SOON.toNanos();
    }

    public void soon() {
        if (!askedFor && !running) {
            runAfter(Duration.ZERO);
        }
        askedFor = true;
    }

    public void stop() {
        stopped = true;
    }

    /** Steps handle the faults that they expect. Any other must not end the heartbeat for good. */
    private static Duration afterBug(Throwable failure) {
        Bugs.report(failure);
        return Duration.ofSeconds(1);
    }

    private void runAfter(Duration delay) {
        long mine = ++turn;
        loop.schedule(Collections.max(List.of(Duration.ZERO, delay, SOON.minus(loop.since(startedAt)))), () -> {
            if (mine == turn && !stopped) {
                running = true;
                startedAt = loop.nanoTime();
                askedFor = false;
                completedFuture(true)
                        .thenCompose(unused -> step.get())
                        .exceptionally(Pacer::afterBug)
                        .thenAccept(untilNext -> {
                            running = false;
                            runAfter(askedFor ? Duration.ZERO : untilNext);
                        });
            }
        });
    }
}
