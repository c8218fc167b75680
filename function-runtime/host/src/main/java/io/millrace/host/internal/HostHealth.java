package io.millrace.host.internal;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.function.Held;
import io.millrace.host.internal.records.Member;
import java.util.List;
import java.util.Map;

/**
 * How a host is doing.
 *
 * @param member what it tells the others
 * @param starting the functions that have not yet been created, or have not yet reached their trigger and store
 * @param stuck the functions with a call that ignores its interrupt
 * @param partitions those that each function runs on
 */
public record HostHealth(
        Member member,
        List<String> starting,
        List<String> stuck,
        Map<String, List<Held>> partitions,
        long bufferedBytes) {
    public boolean stopping() {
        return member.role() == Member.Role.LEAVING;
    }

    public boolean ready() {
        return !stopping() && starting.isEmpty();
    }

    /** All that is being retried, or takes too long. */
    public List<Problem> faults() {
        return member.problems();
    }
}
