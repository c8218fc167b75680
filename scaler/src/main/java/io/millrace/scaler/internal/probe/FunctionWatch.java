package io.millrace.scaler.internal.probe;

import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.scaler.internal.policy.Sample.HostSample;
import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One function's records as they were last listed, and the sample that follows from them.
 *
 * @param deadLetters how many it has
 */
record FunctionWatch(PublishedFunction function, Map<String, Checkpoint> checkpoints, int deadLetters) {
    private record Held(String owner, PartitionReport report) {}

    FunctionSample sample(HubWatch hub, List<Member> members, boolean paused, Duration now) {
        Map<String, Held> held = new HashMap<>();
        List<HostSample> hosts = new ArrayList<>();
        for (Member member : members) {
            member.duty(function.group().path())
                    .ifPresent(duty -> hosts.add(new HostSample(
                            member.id(),
                            Duration.ofMillis(duty.work().clockMillis()),
                            duty.work().events(),
                            Duration.ofMillis(duty.work().busyMillis()))));
            member.partitions().stream()
                    .filter(report -> report.function().equals(function.name()))
                    .forEach(report -> held.put(report.partition(), new Held(member.id(), report)));
        }
        List<PartitionSample> partitions = hub.hub().partitions().stream()
                .map(id -> partition(id, hub, held.get(id), now))
                .toList();
        return new FunctionSample(
                function.name(),
                partitions,
                hosts,
                paused,
                held.values().stream().anyMatch(partition -> partition.report().fault() != null));
    }

    private PartitionSample partition(String id, HubWatch hub, @Nullable Held held, Duration now) {
        HubWatch.Ends ends = hub.ends(id).orElseThrow();
        PartitionProperties kept = ends.latest().kept();
        Checkpoint checkpoint = Checkpoint.validIn(hub.hub().createdAt(), checkpoints.get(id));
        if (held == null) {
            return new PartitionSample(
                    kept.lastSequenceNumber(),
                    ends.latest().at(),
                    checkpoint.backlog(kept.firstSequenceNumber(), kept.lastSequenceNumber()),
                    "");
        }
        // Against an end that is newer than the host's report, a host that keeps up would seem to lag.
        long end = Math.max(held.report().last(), ends.endBeforeReports(now));

        return new PartitionSample(
                kept.lastSequenceNumber(),
                ends.latest().at(),
                checkpoint.backlog(held.report().finished(), kept.firstSequenceNumber(), end),
                held.owner());
    }
}
