package io.millrace.host.internal.records;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.millrace.common.internal.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a running host tells the others.
 *
 * @param changes rises whenever the host does something after which ownership is worth listing again
 * @param build null for an operator's command, and for a host of the first release
 */
public record Member(
        String id,
        Role role,
        long changes,
        @Nullable Build build,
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

    /** Which build of the app a host is, and the functions that it runs or is about to. */
    public record Build(String id, List<String> functions) {}

    /**
     * A function that the host runs.
     *
     * @param group the {@link Group#path()} that it reads
     * @param asksFor the partitions that it wants handed over, separated by spaces
     * @param paused whether it has seen a pause, and has no call running
     * @param unfit whether its way to the hub or the store is so bad that a fit peer should have its partitions
     * @param proven whether its build has handled an event
     * @param copies the partitions whose state it has a copy of without owning them, separated by spaces; or null
     * @param inHand how many messages it has taken from a queue and not yet settled
     */
    public record Duty(
            String function,
            String group,
            String asksFor,
            boolean paused,
            Work work,
            @JsonInclude(NON_DEFAULT) boolean unfit,
            @JsonInclude(NON_DEFAULT) boolean proven,
            @Nullable String copies,
            @JsonInclude(NON_DEFAULT) int inHand) {
        public List<String> copied() {
            return copies == null ? List.of() : List.of(copies.split(" "));
        }

        public static Duty of(String function, Group group, List<String> asked, Work work) {
            return new Duty(function, group.path(), String.join(" ", asked), false, work, false, false, null, 0);
        }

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
     * @param read the last event that the host has read, if that is beyond {@code finished}
     * @param oldestWaiting when the oldest unfinished event was enqueued, in Unix milliseconds
     * @param fault as {@link Problem#text}
     * @param shown how many of its characters are the {@link Problem#summary}
     * @param slow whether the fault is only that a call takes long
     * @param joined for a join, the end of the finished prefix in each further log, by {@link Group#place}; or null
     */
    public record PartitionReport(
            String function,
            String partition,
            long finished,
            long last,
            @Nullable Long read,
            @Nullable Long oldestWaiting,
            @Nullable String fault,
            @JsonInclude(NON_DEFAULT) int shown,
            @JsonInclude(NON_DEFAULT) boolean slow,
            @Nullable Map<String, Long> joined) {
        public PartitionReport {
            fault = fault == null ? null : Records.brief(fault);
        }

        public static PartitionReport of(String function, String partition, long finished, long last) {
            return new PartitionReport(function, partition, finished, last, null, null, null, 0, false, null);
        }

        public PartitionReport with(Problem problem, boolean onlySlow) {
            return new PartitionReport(
                    function,
                    partition,
                    finished,
                    last,
                    read,
                    oldestWaiting,
                    problem.text(),
                    problem.summary().length(),
                    onlySlow,
                    joined);
        }

        public Optional<Problem> problem() {
            return Optional.ofNullable(fault).map(text -> split(text, shown));
        }
    }

    /** A fault that belongs to no partition, such as a function that cannot start. Its parts are as in a {@link PartitionReport}. */
    public record Trouble(
            String text, @JsonInclude(NON_DEFAULT) int shown) {
        public Trouble {
            text = Records.brief(text);
        }

        public static Trouble of(Problem problem) {
            return new Trouble(problem.text(), problem.summary().length());
        }

        public Problem problem() {
            return split(text, shown);
        }
    }

    public Optional<Duty> duty(String groupPath) {
        return duties.stream().filter(duty -> duty.group().equals(groupPath)).findFirst();
    }

    /** Its own, and then those of its partitions. */
    public List<Problem> problems() {
        return Stream.concat(
                        troubles.stream().map(Trouble::problem),
                        partitions.stream()
                                .flatMap(report -> report
                                        .problem()
                                        .map(problem -> problem.after(
                                                report.function() + ", partition " + report.partition() + ":"))
                                        .stream()))
                .toList();
    }

    public Member withId(String other) {
        return new Member(other, role, changes, build, duties, partitions, troubles);
    }

    private static Problem split(String text, int shown) {
        int end = Math.clamp(shown, 0, text.length());
        return new Problem(text.substring(0, end), text.substring(end).strip());
    }
}
