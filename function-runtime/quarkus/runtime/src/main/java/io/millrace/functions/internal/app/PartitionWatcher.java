package io.millrace.functions.internal.app;

import io.millrace.host.internal.partition.PartitionObserver;

/** A bean that hears of the partitions of every function. */
public interface PartitionWatcher {
    PartitionObserver of(String function);
}
