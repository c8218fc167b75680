package io.millrace.eventhub.internal;

import io.millrace.processor.internal.partition.PartitionObserver;

/** A bean that hears of the partitions of every function. */
public interface PartitionWatcher {
    PartitionObserver of(String function);
}
