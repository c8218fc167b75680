package io.millrace.host.internal.partition;

import io.millrace.engine.internal.Dispatcher;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.trigger.PartitionedLog;

/**
 * What the partitions of one function share.
 *
 * @param letters stores their dead letters
 */
public record LogFunction(
        String name,
        PartitionedLog log,
        GroupRecords records,
        Dispatcher dispatcher,
        LetterWriter letters,
        PartitionObserver observer) {
    public String subject(String partition) {
        return name + ", partition " + partition;
    }
}
