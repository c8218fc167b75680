package io.millrace.scaler.internal.policy;

import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.scaler.internal.policy.Sample.HostSample;
import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How fast one function's events arrive and are handled, from the differences between samples. */
public record Rates(List<Arrivals> partitions, Map<String, Pace> hosts) {
    static final Rates NONE = new Rates(List.of(), Map.of());

    /** Quick to follow a rise, since a late instance costs waiting, and slower to believe a fall. */
    private static final double RISE_SECONDS = 2;

    private static final double FALL_SECONDS = 4;

    /** After this long without an event, what is left of an earlier rate is forgotten. */
    private static final Duration SILENCE = Duration.ofSeconds(8);

    /** Less busy time than this says little about capacity. */
    private static final Duration ENOUGH_BUSY_TIME = Duration.ofMillis(300);

    /** How far the slower average trails a load that keeps rising, which is about as long as an instance takes to start. */
    private static final double TRAILING_SECONDS = 8;

    record Arrivals(long end, Duration readAt, Duration roseAt, double perSecond, double trailing) {
        Arrivals next(PartitionSample now) {
            double elapsed = seconds(now.endReadAt().minus(readAt));
            if (elapsed <= 0) {
                return this;
            }
            // A recreated hub ends earlier than before.
            double latest = Math.max(0, now.end() - end) / elapsed;
            double weight = 1 - Math.exp(-elapsed / (latest > perSecond ? RISE_SECONDS : FALL_SECONDS));
            Duration rose = latest > 0 ? now.endReadAt() : roseAt;
            boolean silent = now.endReadAt().minus(rose).compareTo(SILENCE) >= 0;
            double rate = silent ? 0 : perSecond + weight * (latest - perSecond);
            // A load that comes out of nothing has no trend yet.
            double behind = perSecond == 0
                    ? latest
                    : trailing + (1 - Math.exp(-elapsed / TRAILING_SECONDS)) * (rate - trailing);
            return new Arrivals(now.end(), now.endReadAt(), rose, rate, behind);
        }
    }

    /** A host between its last two reports. {@code perBusySecond} is 0 if it was hardly busy. */
    record Pace(HostSample latest, double perSecond, double perBusySecond, double busyShare) {
        /** A host's totals since it started already tell what it can do. */
        static Pace first(HostSample host) {
            return new Pace(host, 0, perBusySecond(host.completed(), host.busy()), 0);
        }

        private static double perBusySecond(long completed, Duration busy) {
            return busy.compareTo(ENOUGH_BUSY_TIME) < 0 ? 0 : completed / seconds(busy);
        }

        Pace next(HostSample now) {
            double elapsed = seconds(now.clock().minus(latest.clock()));
            // Hosts report more often during a handover, but so short a span would be mostly noise.
            if (elapsed < 2) {
                return this;
            }
            long completed = now.completed() - latest.completed();
            Duration busy = now.busy().minus(latest.busy());
            return new Pace(now, completed / elapsed, perBusySecond(completed, busy), seconds(busy) / elapsed);
        }
    }

    Rates next(FunctionSample sample) {
        List<Arrivals> arrivals = new ArrayList<>();
        for (PartitionSample partition : sample.partitions()) {
            arrivals.add(
                    arrivals.size() < partitions.size()
                            ? partitions.get(arrivals.size()).next(partition)
                            : new Arrivals(partition.end(), partition.endReadAt(), partition.endReadAt(), 0, 0));
        }
        Map<String, Pace> paces = new HashMap<>();
        for (HostSample host : sample.hosts()) {
            Pace earlier = hosts.get(host.id());
            paces.put(host.id(), earlier == null ? Pace.first(host) : earlier.next(host));
        }
        return new Rates(arrivals, paces);
    }

    public double arriving() {
        return partitions.stream().mapToDouble(Arrivals::perSecond).sum();
    }

    /** By what factor the load will have risen when an instance that is started now is ready, if it goes on as it has. */
    double expectedRise() {
        double trailing = partitions.stream().mapToDouble(Arrivals::trailing).sum();
        return arriving() > trailing ? 2 - trailing / arriving() : 1;
    }

    public double completing() {
        return hosts.values().stream().mapToDouble(Pace::perSecond).sum();
    }

    /** A request, or a message that is in hand, shows in no backlog. */
    boolean anyHostIsBusy() {
        return hosts.values().stream().anyMatch(pace -> pace.busyShare() > 0 || pace.perSecond() > 0);
    }

    boolean endsDifferFrom(Rates earlier) {
        return IntStream.range(0, Math.min(partitions.size(), earlier.partitions.size()))
                .anyMatch(i ->
                        partitions.get(i).end() != earlier.partitions.get(i).end());
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
