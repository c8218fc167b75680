package io.millrace.scaler.internal.policy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * An app at one moment.
 *
 * @param at on the scaler's own steady clock, like every time here but a host's
 * @param instances how many are running or starting
 * @param wake why one instance is needed whatever the backlog
 * @param keepsRunning why the app should never be without an instance
 * @param neededForState how many instances it takes to hold the app's state
 * @param fault why the rest cannot be trusted
 */
public record Sample(
        Duration at,
        int instances,
        List<FunctionSample> functions,
        Optional<String> wake,
        Optional<String> keepsRunning,
        int neededForState,
        Optional<String> fault) {
    /** For when the store cannot be read. */
    public static Sample failed(Duration at, int instances, String fault) {
        return new Sample(at, instances, List.of(), Optional.empty(), Optional.empty(), 0, Optional.of(fault));
    }

    /** Why a function's backlog cannot be seen, and whether that is because its hub does not exist. */
    public record Blind(String reason, boolean gone) {}
    /** {@code failing} says that some partition reports a fault. */
    public record FunctionSample(
            String name,
            List<PartitionSample> partitions,
            List<HostSample> hosts,
            boolean paused,
            boolean failing,
            Optional<Blind> blind) {
        public long backlog() {
            return partitions.stream().mapToLong(PartitionSample::backlog).sum();
        }
    }

    /**
     * One partition.
     *
     * @param end its last sequence number, as it was at {@code endReadAt}
     * @param owner a host's id, or empty
     */
    public record PartitionSample(long end, Duration endReadAt, long backlog, String owner) {}

    /**
     * A host's running totals for a function.
     *
     * @param clock when it took them, by its own clock
     * @param busy for how long it has had a call running or waiting on its rate limit
     */
    public record HostSample(String id, Duration clock, long completed, Duration busy) {}
}
