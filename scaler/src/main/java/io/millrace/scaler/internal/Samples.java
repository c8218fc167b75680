package io.millrace.scaler.internal;

import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.view.AppView;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.host.internal.view.PartitionView;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.scaler.internal.policy.Sample.HostSample;
import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a view of an app in the policy's terms. */
final class Samples {
    private Samples() {}

    static Sample of(AppView app, Duration now, int instances, Optional<String> deployedVersion) {
        List<FunctionView> running = app.functions().stream()
                .filter(function -> !function.function().retired())
                .toList();
        return new Sample(
                now,
                instances,
                running.stream().map(Samples::of).toList(),
                wake(app, running, deployedVersion),
                running.stream()
                        .flatMap(function ->
                                Stream.ofNullable(function.function().keepsRunning()))
                        .findFirst(),
                Optional.empty());
    }

    private static FunctionSample of(FunctionView function) {
        List<HostSample> hosts = function.hosts().stream()
                .map(host -> {
                    Member.Work work = host.duty(function.function().group().path())
                            .orElseThrow()
                            .work();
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
                        : function.partitions().stream().map(Samples::of).toList(),
                hosts,
                function.paused(),
                function.partitions().stream()
                        .flatMap(partition -> partition.report().stream())
                        .anyMatch(report -> report.fault() != null && !report.slow()),
                function.fault()
                        .map(fault -> new Sample.Blind(
                                fault.problem().summary(), fault.kind() == FunctionView.Fault.Kind.GONE)));
    }

    private static PartitionSample of(PartitionView partition) {
        PartitionView.Reading ends = partition.ends().orElseThrow();
        return new PartitionSample(
                ends.last(),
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
                .filter(function -> function.queuedRedrives() > 0 && !function.paused())
                .findFirst()
                .map(function -> "A redrive of " + function.name() + " needs an instance.");
    }
}
