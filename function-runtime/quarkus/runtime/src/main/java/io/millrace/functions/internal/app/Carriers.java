package io.millrace.functions.internal.app;

import io.millrace.common.internal.Loop;
import java.time.Duration;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.IntStream;

/**
 * Gives virtual threads more carriers when calls that never block have taken them all. The JDK has one for each core, and does not preempt,
 * so two endless loops on two cores would stop every other function.
 */
record Carriers(Loop loop) {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** The JDK makes no more than this. */
    private static final int MOST = 256;

    private static final int MORE_THAN_A_QUEUE_HOLDS = 1024;

    void watch() {
        Thread probe = Thread.startVirtualThread(() -> {});
        loop.schedule(PATIENCE, () -> {
            if (probe.isAlive()) {
                doubleThem();
            }
            watch();
        });
    }

    private static void doubleThem() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getClass().getName().equals("jdk.internal.misc.CarrierThread"))
                .findAny()
                .map(carrier -> ((ForkJoinWorkerThread) carrier).getPool())
                .ifPresent(pool -> pool.setParallelism(Math.min(MOST, 2 * pool.getParallelism())));
        // The scheduler starts a carrier only when a task comes to an empty queue, or makes one grow.
        Thread.ofPlatform()
                .daemon()
                .start(() -> IntStream.range(0, MORE_THAN_A_QUEUE_HOLDS)
                        .forEach(unused -> Thread.startVirtualThread(() -> {})));
    }
}
