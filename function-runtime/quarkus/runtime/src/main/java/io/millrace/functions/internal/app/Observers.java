package io.millrace.functions.internal.app;

import io.millrace.api.PartitionAssigned;
import io.millrace.api.PartitionRevoked;
import io.millrace.host.internal.partition.PartitionObserver;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.List;

/** Tells the app's CDI observers, and then any watchers, of one function's partitions. */
record Observers(String function, BeanManager beans, List<PartitionObserver> watchers) implements PartitionObserver {
    @Override
    public void assigned(String partition) {
        beans.getEvent().select(PartitionAssigned.class).fire(new PartitionAssigned(function, partition));
        watchers.forEach(watcher -> watcher.assigned(partition));
    }

    @Override
    public void revoked(String partition, boolean lost) {
        watchers.forEach(watcher -> watcher.revoked(partition, lost));
        beans.getEvent().select(PartitionRevoked.class).fire(new PartitionRevoked(function, partition, lost));
    }

    @Override
    public void deadLettered(String partition) {
        watchers.forEach(watcher -> watcher.deadLettered(partition));
    }
}
