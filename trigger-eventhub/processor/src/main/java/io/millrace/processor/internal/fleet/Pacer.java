package io.millrace.processor.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Loop;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Repeats a step, never twice at once: after the delay that the step gives, or sooner if asked. */
final class Pacer {
    /** Gathers a burst of requests into one step. */
    private static final Duration SOON = Duration.ofMillis(20);

    private final Loop loop;
    private final Supplier<CompletableFuture<Duration>> step;
    private long turn;
    private boolean running;
    private boolean askedFor;
    private boolean stopped;

    /** Nothing runs before the first {@link #soon}. */
    Pacer(Loop loop, Supplier<CompletableFuture<Duration>> step) {
        this.loop = loop;
        this.step = step;
    }

    void soon() {
        if (!askedFor && !running) {
            runAfter(SOON);
        }
        askedFor = true;
    }

    void stop() {
        stopped = true;
    }

    /** Steps handle the faults that they expect. Any other must not end the heartbeat for good. */
    private static Duration afterBug(Throwable failure) {
        System.getLogger("io.millrace.host")
                .log(Level.ERROR, "A round failed, and is tried again. " + Failures.trace(failure));
        return Duration.ofSeconds(1);
    }

    private void runAfter(Duration delay) {
        long mine = ++turn;
        loop.schedule(delay, () -> {
            if (mine == turn && !stopped) {
                running = true;
                askedFor = false;
                completedFuture(true)
                        .thenCompose(unused -> step.get())
                        .exceptionally(Pacer::afterBug)
                        .thenAccept(untilNext -> {
                            running = false;
                            runAfter(askedFor || untilNext.isNegative() ? SOON : untilNext);
                        });
            }
        });
    }
}
