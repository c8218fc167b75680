package io.millrace.host.internal.view;

import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What was last listed of one function.
 *
 * @param ownerships empty unless they were asked for
 */
record FunctionRecords(
        PublishedFunction function,
        Map<String, Checkpoint> checkpoints,
        Map<String, Stored<Ownership>> ownerships,
        Optional<Instant> nextOccurrence) {
    private record Held(String owner, PartitionReport report) {}

    /** {@code log} is empty, and {@code fault} says why, if the trigger cannot even be named. */
    FunctionView view(
            AppView app,
            Optional<LogEnds> log,
            Map<String, LogEnds> joined,
            Optional<FunctionView.Queue> queue,
            DeadLetters.Summary letters,
            Optional<FunctionView.Fault> fault,
            Duration now) {
        List<Member> hosts = app.hosts().stream()
                .filter(host -> host.duty(function.group().path())
                        .filter(duty -> duty.function().equals(function.name()))
                        .isPresent())
                .toList();
        Map<String, Held> held = new HashMap<>();
        hosts.forEach(host -> host.partitions().stream()
                .filter(report -> report.function().equals(function.name()))
                .forEach(report -> held.put(report.partition(), new Held(host.id(), report))));
        Optional<Layout> layout = log.flatMap(LogEnds::layout);
        List<PartitionView> partitions = new ArrayList<>();
        for (String id : layout.map(Layout::partitions).orElseGet(this::partitionsWithCheckpoints)) {
            Optional<Held> holder = Optional.ofNullable(held.get(id));
            partitions.add(new PartitionView(
                    id,
                    holder.map(Held::owner).or(() -> sdkOwner(id, app.storeTime())),
                    Optional.ofNullable(checkpoints.get(id))
                            .map(stored -> Checkpoint.validIn(
                                    layout.map(Layout::createdAt)
                                            .or(stored.lineage()::hubCreatedAt)
                                            .orElse(Instant.EPOCH),
                                    stored)),
                    holder.map(Held::report),
                    log.flatMap(ends -> ends.reading(id, now)),
                    holder.map(found -> found.report().oldestWaiting()).map(Instant::ofEpochMilli),
                    joinedOf(id, holder.map(Held::report), joined, now)));
        }
        int redrives = (int) app.live().redrives().values().stream()
                .map(Stored::value)
                .filter(redrive -> !redrive.done() && redrive.function().equals(function.name()))
                .count();
        // A queue whose messages are all hidden counts as empty, though they may be waiting in a host's hand.
        long inHand = hosts.stream()
                .flatMap(host -> host.duty(function.group().path()).stream())
                .mapToLong(Member.Duty::inHand)
                .sum();
        return new FunctionView(
                function,
                app.live().paused().contains(function.name()),
                hosts,
                partitions,
                letters,
                redrives,
                fault,
                queue.map(state -> new FunctionView.Queue(Math.max(state.length(), inHand), state.givenUp())),
                nextOccurrence);
    }

    private PartitionView.Joined joinedOf(
            String partition, Optional<PartitionReport> report, Map<String, LogEnds> joined, Duration now) {
        Map<String, Long> finished = report.map(PartitionReport::joined)
                .or(() -> Optional.ofNullable(checkpoints.get(partition))
                        .map(Checkpoint::head)
                        .map(HeadSummary::joined))
                .orElse(Map.of());
        PartitionView.Joined sum = PartitionView.Joined.NONE;
        for (var log : joined.entrySet()) {
            Optional<PartitionView.Reading> ends = log.getValue().reading(partition, now);
            sum = ends.isEmpty()
                    ? sum
                    : sum.plus(ends.get(), finished.getOrDefault(log.getKey(), -1L), report.isPresent());
        }
        return sum;
    }

    private List<String> partitionsWithCheckpoints() {
        return checkpoints.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private Optional<String> sdkOwner(String partition, Instant storeTime) {
        return Optional.ofNullable(ownerships.get(partition))
                .filter(stored -> Ownership.heldBySdk(stored, storeTime))
                .map(stored -> stored.value().owner());
    }
}
