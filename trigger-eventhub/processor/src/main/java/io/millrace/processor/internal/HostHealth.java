package io.millrace.processor.internal;

import io.millrace.ledger.internal.Member;
import java.util.List;
import java.util.Map;

/**
 * How a host is doing.
 *
 * @param starting the functions that have not yet been created, or have not yet reached their hub and store
 * @param stuck the functions with a call that ignores its interrupt
 * @param faults all that is being retried
 * @param partitions those that each function runs on
 */
public record HostHealth(
        boolean stopping,
        List<String> starting,
        List<String> stuck,
        List<String> faults,
        Map<String, List<Held>> partitions,
        long bufferedBytes) {
    /** A partition that this host holds, and how many of its events have ever expired unread. */
    public record Held(Member.PartitionReport report, long expired) {}

    public boolean ready() {
        return !stopping && starting.isEmpty();
    }
}
