package io.millrace.host.internal.view;

import io.millrace.host.internal.trigger.PartitionedLog;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/**
 * Links that wait for the next event of partitions that nobody reads. They tell which ends are worth asking for, where the
 * quota of reads would take long to go round them all. They take nothing from a host, which ends them by attaching.
 */
final class Watches {
    private static final int MOST_OPENED_AT_ONCE = 256;

    private final PartitionedLog log;
    private final Executor loop;

    /** One that has ended stays here, and so is not opened again, until its partition has been read. */
    private final Map<String, CompletableFuture<?>> byPartition = new HashMap<>();

    Watches(PartitionedLog log, Executor loop) {
        this.log = log;
        this.loop = loop;
    }

    /** Opens some of those that are missing. */
    void keep(Map<String, PartitionedLog.Ends> known) {
        known.entrySet().stream()
                .filter(partition -> !byPartition.containsKey(partition.getKey()))
                .limit(MOST_OPENED_AT_ONCE)
                .toList()
                .forEach(partition ->
                        byPartition.put(partition.getKey(), open(partition.getKey(), partition.getValue())));
    }

    boolean sawAnEvent(String partition) {
        CompletableFuture<?> watch = byPartition.get(partition);
        return watch != null && watch.state() == Future.State.SUCCESS;
    }

    void wasRead(String partition) {
        byPartition.computeIfPresent(partition, (id, watch) -> watch.isDone() ? null : watch);
    }

    void closeAll() {
        byPartition.values().forEach(watch -> watch.cancel(false));
        byPartition.clear();
    }

    private CompletableFuture<?> open(String partition, PartitionedLog.Ends ends) {
        CompletableFuture<Boolean> watch = new CompletableFuture<>();
        loop.execute(() -> {
            CompletableFuture<?> link = log.nextEvent(partition, ends);
            link.whenComplete((event, failure) -> {
                if (failure == null) {
                    watch.complete(true);
                } else {
                    watch.cancel(false);
                }
            });
            watch.whenCompleteAsync((unused, failure) -> link.cancel(false), loop);
        });
        return watch;
    }
}
