package io.millrace.scaler.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.view.AppView;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.host.internal.view.PartitionView;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.scaler.internal.policy.Sample.HostSample;
import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts a view of an app in the policy's terms. */
final class Samples {
    /** An instance must have started, and taken its partitions, by the time that a timer is due. */
    private static final Duration WAKE_AHEAD = Duration.ofSeconds(10);
    /** Leaves state room to grow while another instance starts. */
    private static final double STATE_FILL = 0.8;

    /** A queue is sampled as so many equal partitions, which is also the most instances that it gets. */
    private static final int SHARES_OF_A_QUEUE = 32;

    private Samples() {}

    static Sample of(AppView app, Duration now, int instances, Optional<String> deployedVersion) {
        List<FunctionView> running = app.functions().stream()
                .filter(function -> !function.function().retired())
                .toList();
        return new Sample(
                now,
                instances,
                running.stream().map(function -> of(function, now)).toList(),
                wake(app, running, deployedVersion),
                running.stream()
                        .flatMap(function ->
                                Stream.ofNullable(function.function().keepsRunning()))
                        .findFirst(),
                neededForState(running),
                Optional.empty());
    }

    /** Instances get partitions by count, so each is taken to get the largest. */
    private static int neededForState(List<FunctionView> running) {
        List<FunctionView> stateful = running.stream()
                .filter(function -> function.function().stateLimit() != null)
                .toList();
        double room = STATE_FILL
                * stateful.stream()
                        .mapToLong(
                                function -> requireNonNull(function.function().stateLimit()))
                        .min()
                        .orElse(0);
        int most = stateful.stream()
                .mapToInt(function -> function.partitions().size())
                .max()
                .orElse(0);
        return IntStream.range(1, most)
                .filter(instances -> stateful.stream()
                                .mapToLong(function -> largestShare(function, instances))
                                .sum()
                        <= room)
                .findFirst()
                .orElse(most);
    }

    private static long largestShare(FunctionView function, int instances) {
        return function.heads()
                .map(HeadSummary::heapBytes)
                .sorted(Comparator.reverseOrder())
                .limit(Math.ceilDiv(function.partitions().size(), instances))
                .mapToLong(Long::longValue)
                .sum();
    }

    private static FunctionSample of(FunctionView function, Duration now) {
        List<HostSample> hosts = function.hosts().stream()
                .map(host -> {
                    Member.Work work = function.workOf(host);
                    return new HostSample(
                            host.id(),
                            Duration.ofMillis(work.clockMillis()),
                            work.events(),
                            Duration.ofMillis(work.busyMillis()));
                })
                .toList();
        return new FunctionSample(
                function.name(),
                function.fault().isPresent()
                        ? List.of()
                        : function.queue()
                                .map(queue -> shares(queue.length(), hosts, now))
                                .orElseGet(() -> function.partitions().stream()
                                        .map(Samples::of)
                                        .toList()),
                hosts,
                function.paused(),
                isFailing(function),
                function.fault()
                        .map(fault -> new Sample.Blind(
                                fault.problem().summary(), fault.kind() == FunctionView.Fault.Kind.GONE)));
    }

    /** A queue has no partitions, so its faults are among its hosts' own. */
    private static boolean isFailing(FunctionView function) {
        return function.queue().isPresent()
                ? function.hosts().stream()
                        .flatMap(host -> host.troubles().stream())
                        .anyMatch(trouble -> trouble.text().startsWith(function.name() + ":"))
                : function.partitions().stream()
                        .flatMap(partition -> partition.report().stream())
                        .anyMatch(report -> report.fault() != null && !report.slow());
    }

    /** A queue has no end that rises with each message, but what waits and what has been handled add up to one. */
    private static List<PartitionSample> shares(long length, List<HostSample> hosts, Duration now) {
        long arrived = length + hosts.stream().mapToLong(HostSample::completed).sum();
        return IntStream.range(0, SHARES_OF_A_QUEUE)
                .mapToObj(share -> new PartitionSample(
                        Math.ceilDiv(arrived - share, SHARES_OF_A_QUEUE),
                        now,
                        Math.ceilDiv(length - share, SHARES_OF_A_QUEUE),
                        hosts.isEmpty() ? "" : hosts.get(share % hosts.size()).id()))
                .toList();
    }

    private static PartitionSample of(PartitionView partition) {
        PartitionView.Reading ends = partition.ends().orElseThrow();
        return new PartitionSample(
                ends.last() + partition.joined().events(),
                ends.at(),
                partition.settledBacklog(),
                partition.owner().orElse(""));
    }

    private static Optional<String> wake(AppView app, List<FunctionView> running, Optional<String> deployedVersion) {
        if (app.functions().isEmpty()) {
            return Optional.of("No host has described the app's functions yet, so one is started to do that.");
        }
        if (deployedVersion.isPresent()
                && !deployedVersion.equals(
                        app.live().scaling().map(stored -> stored.value().describedVersion()))) {
            return Optional.of(
                    "A new version is deployed, and its functions may differ, so one instance is started to describe them.");
        }
        return running.stream()
                .filter(function -> !function.paused())
                .flatMap(function -> workOf(function, app.storeTime()).stream())
                .findFirst();
    }

    /** Work that shows in no backlog. */
    private static Optional<String> workOf(FunctionView function, Instant storeTime) {
        if (function.queuedRedrives() > 0) {
            return Optional.of("A redrive of " + function.name() + " needs an instance.");
        }
        if (function.heads().anyMatch(HeadSummary::unsent)) {
            return Optional.of(function.name() + " has committed outputs to send.");
        }
        return function.nextDue()
                .filter(storeTime.plus(WAKE_AHEAD)::isAfter)
                .map(due -> function.function().readsALog()
                        ? "A timer or a window of " + function.name() + " is due."
                        : "The timer " + function.name() + " is due.");
    }
}
