package io.millrace.benchmarks.internal.scaling;

import io.millrace.scaler.internal.Scaler;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.policy.Demand;
import io.millrace.scaler.internal.policy.Policy;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.scaler.internal.policy.Sample.HostSample;
import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The real policy, with what it knows of hosts as old as their heartbeats. */
final class MillraceRule implements Rule {
    private static final double HEARTBEAT = 3;

    private Policy policy = Policy.startingAt(Duration.ZERO, 0, Bounds.DEFAULTS);
    private List<HostSample> hosts = List.of();
    private long[] reportedBacklog = new long[Model.PARTITIONS];
    private List<String> reportedOwners = Collections.nCopies(Model.PARTITIONS, "");

    @Override
    public int instances(Model app) {
        Duration now = millis(app.now());
        if (app.every(HEARTBEAT)) {
            hosts = app.ready().stream()
                    .map(host -> new HostSample(host.id, now, Math.round(host.completed), millis(host.busySeconds)))
                    .toList();
            reportedBacklog = app.partitions.stream()
                    .mapToLong(partition -> Math.round(partition.backlog()))
                    .toArray();
            reportedOwners =
                    app.partitions.stream().map(partition -> partition.owner).toList();
        }
        if (app.every((double) Scaler.ROUND.toSeconds())) {
            List<PartitionSample> partitions = IntStream.range(0, Model.PARTITIONS)
                    .mapToObj(i -> sample(app.partitions.get(i), i, now))
                    .toList();
            policy = policy.next(new Sample(
                    now,
                    app.instances.size(),
                    List.of(new FunctionSample("work", partitions, hosts, false, false, Optional.empty())),
                    Optional.empty(),
                    Optional.empty(),
                    0,
                    Optional.empty()));
        }
        return policy.decision().instances();
    }

    @Override
    public List<Integer> weights() {
        return policy.demands().values().stream()
                .findFirst()
                .map(Demand::weights)
                .orElse(List.of());
    }

    private PartitionSample sample(Model.Partition partition, int index, Duration now) {
        String owner = reportedOwners.get(index);
        return new PartitionSample(
                Math.round(partition.arrived),
                now,
                owner.isEmpty() ? Math.round(partition.backlog()) : reportedBacklog[index],
                owner);
    }

    private static Duration millis(double seconds) {
        return Duration.ofMillis(Math.round(1000 * seconds));
    }
}
