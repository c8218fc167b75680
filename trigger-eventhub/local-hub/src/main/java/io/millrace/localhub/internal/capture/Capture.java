package io.millrace.localhub.internal.capture;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Captures one hub, on a thread of its own so that storage cannot hold up the loop. */
public final class Capture implements AutoCloseable {
    private static final Duration REST = Duration.ofMillis(200);

    final Namespace namespace;
    final String namespaceName;
    final Hub hub;
    final CaptureSettings settings;
    final EventLoop loop;
    private final List<PartitionCapture> partitions;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("millrace-capture").daemon().factory());
    private boolean failing;

    public Capture(Namespace namespace, String namespaceName, Hub hub, CaptureSettings settings, EventLoop loop) {
        this.namespace = namespace;
        this.namespaceName = namespaceName;
        this.hub = hub;
        this.settings = settings;
        this.loop = loop;
        this.partitions = IntStream.range(0, hub.partitions().size())
                .mapToObj(index -> new PartitionCapture(this, index))
                .toList();
        thread.scheduleWithFixedDelay(this::catchUp, 0, REST.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Call it before the loop closes. */
    @Override
    public void close() {
        thread.shutdownNow();
        thread.close();
        partitions.forEach(this::reset);
    }

    <T> T onLoop(Supplier<T> action) {
        return CompletableFuture.supplyAsync(action, loop).join();
    }

    private void catchUp() {
        Queue<PartitionCapture> busy = new ArrayDeque<>(partitions);
        boolean failed = false;
        while (!busy.isEmpty() && !thread.isShutdown()) {
            PartitionCapture partition = busy.remove();
            try {
                if (partition.step()) {
                    busy.add(partition);
                }
            } catch (IOException | RuntimeException failure) {
                failed = true;
                report(failure);
                reset(partition);
            }
        }
        failing = failed;
    }

    private void reset(PartitionCapture partition) {
        try {
            partition.close();
        } catch (IOException failure) {
            report(failure);
        }
    }

    private void report(Exception failure) {
        if (!failing && !thread.isShutdown()) {
            System.getLogger("io.millrace.hub")
                    .log(
                            Level.WARNING,
                            "Capture of " + hub.name() + " waits, and will catch up. " + failure.getMessage());
        }
        failing = true;
    }
}
