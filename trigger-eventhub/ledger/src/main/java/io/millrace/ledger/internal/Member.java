package io.millrace.ledger.internal;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a running host tells the others.
 *
 * @param changes rises whenever the host does something after which ownership is worth listing again
 */
public record Member(
        String id,
        Role role,
        long changes,
        List<Duty> duties,
        List<PartitionReport> partitions,
        List<Trouble> troubles) {
    /** How long a member may leave its record unchanged. */
    public static final Duration DEAD_AFTER = Duration.ofSeconds(10);

    public enum Role {
        WORKING,
        /** It works on until its partitions are asked for, but takes no more. */
        LEAVING,
        /** A command that borrows the partitions it asks for. */
        OPERATOR
    }

    /**
     * A function that the host runs.
     *
     * @param group the {@link Group#path()} that it reads
     * @param asksFor the partitions that it wants handed over, separated by spaces
     * @param paused whether it has seen a pause, and has no call running
     */
    public record Duty(String function, String group, String asksFor, boolean paused, Work work) {
        public List<String> asked() {
            return asksFor.isEmpty() ? List.of() : List.of(asksFor.split(" "));
        }
    }

    /**
     * A host's running totals for a function.
     *
     * @param clockMillis when they were taken, by the host's own steady clock
     * @param successes calls that succeeded
     * @param events in those calls
     * @param busyMillis for how long a call was running, or waiting on the rate limit
     * @param keyless events that had no key to be ordered by
     */
    public record Work(long clockMillis, long successes, long events, long busyMillis, long keyless) {
        public static final Work NONE = new Work(0, 0, 0, 0, 0);
    }

    /**
     * A partition that the host holds.
     *
     * @param finished the end of the finished prefix, which is ahead of the checkpoint by up to its interval
     * @param last where the partition was last known to end
     * @param oldestWaiting when the oldest unfinished event was enqueued, in Unix milliseconds
     */
    public record PartitionReport(
            String function,
            String partition,
            long finished,
            long last,
            @Nullable Long oldestWaiting,
            @Nullable String fault) {
        public PartitionReport {
            fault = fault == null ? null : Records.brief(fault);
        }
    }

    /** A fault that belongs to no partition, such as a function that cannot start. */
    public record Trouble(String text) {
        public Trouble {
            text = Records.brief(text);
        }
    }

    public Optional<Duty> duty(String groupPath) {
        return duties.stream().filter(duty -> duty.group().equals(groupPath)).findFirst();
    }
}
