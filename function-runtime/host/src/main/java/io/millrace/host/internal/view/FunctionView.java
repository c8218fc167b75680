package io.millrace.host.internal.view;

import io.millrace.common.internal.Problem;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One function.
 *
 * @param hosts the live ones that run it
 * @param fault why its trigger could not be asked; its partitions are then as they were last known
 * @param queue for a function on a queue, how that last stood
 * @param nextOccurrence for a timer function, when it is due
 */
public record FunctionView(
        PublishedFunction function,
        boolean paused,
        List<Member> hosts,
        List<PartitionView> partitions,
        DeadLetters.Summary letters,
        int queuedRedrives,
        Optional<Fault> fault,
        Optional<Queue> queue,
        Optional<Instant> nextOccurrence) {
    /** Long enough for a daily check to see it. */
    private static final Duration EXPIRY_SHOWN_FOR = Duration.ofHours(25);

    /** Why a trigger's figures are missing or old. */
    public record Fault(Problem problem, Kind kind) {
        public enum Kind {
            GONE,
            UNREACHABLE,
            /** It has so many partitions that they are still being read. */
            UNREAD
        }
    }

    /** About how many messages wait, and how many have been given up on. */
    public record Queue(long length, long givenUp) {}

    FunctionView with(List<PartitionView> others) {
        return new FunctionView(function, paused, hosts, others, letters, queuedRedrives, fault, queue, nextOccurrence);
    }

    boolean isStillBeingRead() {
        return fault.filter(found -> found.kind() == Fault.Kind.UNREAD).isPresent();
    }

    /** Takes the hosts' word for the ends that are yet to be read, if that leaves none unknown. They do not report those of a join's other logs. */
    FunctionView orAsReported() {
        return isStillBeingRead() && function.joined().isEmpty() && backlog().isPresent()
                ? new FunctionView(
                        function,
                        paused,
                        hosts,
                        partitions,
                        letters,
                        queuedRedrives,
                        Optional.empty(),
                        queue,
                        nextOccurrence)
                : this;
    }

    public String name() {
        return function.name();
    }

    public long deadLetters() {
        return letters.count();
    }

    /** Empty unless it is known for every partition. */
    public Optional<Long> backlog() {
        return partitions.isEmpty()
                        || partitions.stream()
                                .anyMatch(partition -> partition.backlog().isEmpty())
                ? queue.map(Queue::length)
                : Optional.of(partitions.stream()
                        .mapToLong(partition -> partition.backlog().orElseThrow())
                        .sum());
    }

    /** How many of its events have ever expired unread. */
    public long expired() {
        return partitions.stream().mapToLong(PartitionView::expired).sum();
    }

    /** Of the partitions that have one. */
    public Stream<HeadSummary> heads() {
        return partitions.stream().flatMap(partition -> partition.checkpoint().map(Checkpoint::head).stream());
    }

    /** When its first timer or window is due, by the hub's time. */
    public Optional<Instant> nextDue() {
        return heads().flatMap(head -> Stream.ofNullable(head.wakeAt()))
                .min(Comparator.naturalOrder())
                .map(Instant::ofEpochMilli)
                .or(() -> nextOccurrence);
    }

    /** The running totals of one of its {@link #hosts}. */
    public Member.Work workOf(Member host) {
        return host.duty(function.group().path()).orElseThrow().work();
    }

    public Stream<Member.Duty> duties() {
        return hosts.stream().flatMap(host -> host.duty(function.group().path()).stream());
    }

    public List<Problem> problems(Instant storeTime, Duration maxAge) {
        List<Problem> problems = new ArrayList<>();
        fault.ifPresent(found -> problems.add(found.problem().after(name() + ":")));
        letters.latest()
                .ifPresent(latest -> problems.add(Problem.of(
                        "%s has %s; see 'millrace dead-letters list %1$s'. The latest, in partition %s, failed with %s. Mend the cause and redrive them, or purge them."
                                .formatted(
                                        name(),
                                        Words.count(deadLetters(), "dead letter"),
                                        latest.partition(),
                                        latest.errorClass().isEmpty()
                                                ? "an error"
                                                : latest.errorClass().replaceFirst(".*[.$]", "")))));
        queue.filter(state -> state.givenUp() > 0)
                .ifPresent(state -> problems.add(
                        Problem.of("%s has given up on %s. Move them back from its poison queue, or delete them."
                                .formatted(name(), Words.count(state.givenUp(), "message")))));
        if (!function.retired()
                && partitions.stream()
                        .anyMatch(partition -> partition.hasExpiredSince(storeTime.minus(EXPIRY_SHOWN_FOR)))) {
            problems.add(Problem.of(
                    "%s: %s expired before they were read. Raise the hub's retention, or keep the function running."
                            .formatted(name(), Words.count(expired(), "event"))));
        }
        if (hosts.isEmpty() && !paused && !function.retired()) {
            nextDue()
                    .map(due -> Duration.between(due, storeTime))
                    .filter(late -> late.compareTo(PartitionView.UNOWNED_TOO_LONG) > 0)
                    .ifPresent(late -> problems.add(
                            Problem.of("%s: A timer or a window has been due for %s, and no instance runs it."
                                    .formatted(name(), Words.rounded(late)))));
        }
        for (PartitionView partition : partitions) {
            partition
                    .problem(storeTime, paused || function.retired() ? Optional.empty() : Optional.of(maxAge))
                    .ifPresent(problem -> problems.add(problem.after(name() + ", partition " + partition.id() + ":")));
        }
        return problems;
    }
}
