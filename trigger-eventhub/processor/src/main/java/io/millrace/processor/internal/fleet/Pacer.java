package io.millrace.processor.internal.fleet;

import io.millrace.engine.internal.Loop;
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

    /** The step's future must not fail. Nothing runs before the first {@link #soon}. */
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

    private void runAfter(Duration delay) {
        long mine = ++turn;
        loop.schedule(delay, () -> {
            if (mine == turn && !stopped) {
                running = true;
                askedFor = false;
                step.get().thenAccept(untilNext -> {
                    running = false;
                    runAfter(askedFor || untilNext.isNegative() ? SOON : untilNext);
                });
            }
        });
    }
}
