package io.millrace.cli.internal.operate;

import static java.util.Objects.requireNonNullElse;

import io.millrace.cli.internal.session.Terminal;
import io.millrace.cli.internal.session.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app as {@code millrace status} shows it. The components are also the names in its JSON, where null means unknown. */
record Status(
        String app, List<Instance> instances, @Nullable Scaler scaler, List<FunctionStatus> functions) {
    /** The last that a scaler decided, and how long ago it said so. */
    record Scaler(int instances, String reason, long ageSeconds) {}

    record Instance(String id, boolean stopping, List<String> faults) {}

    /** {@code hubFault} says why the hub could not be asked; backlogs are then as the hosts last reported them. */
    record FunctionStatus(
            String name,
            String hub,
            String consumerGroup,
            boolean paused,
            @Nullable Long backlog,
            int deadLetters,
            int queuedRedrives,
            long expiredEvents,
            int newLogs,
            long keylessEvents,
            @Nullable String hubFault,
            List<PartitionStatus> partitions) {}

    /** {@code finished} is where the owner has got to, or else the checkpoint. */
    record PartitionStatus(
            String id,
            @Nullable String owner,
            @Nullable Long checkpoint,
            @Nullable Long finished,
            @Nullable Long last,
            @Nullable Long backlog,
            @Nullable Long backlogAgeSeconds,
            long expiredEvents,
            @Nullable String fault) {}

    /** What needs a person. An app that is idle at zero instances, or paused on purpose, has nothing here. */
    List<String> problems(Duration maxAge) {
        List<String> problems = new ArrayList<>();
        instances.forEach(instance -> instance.faults().forEach(fault -> problems.add(instance.id() + ": " + fault)));
        for (FunctionStatus function : functions) {
            if (function.hubFault() != null) {
                problems.add(function.name() + ": " + function.hubFault());
            }
            if (function.deadLetters() > 0) {
                problems.add("%s has %s; see 'millrace dead-letters list %1$s'."
                        .formatted(function.name(), Terminal.count(function.deadLetters(), "dead letter")));
            }
            for (PartitionStatus partition : function.partitions()) {
                String subject = function.name() + ", partition " + partition.id() + ": ";
                Duration age = Duration.ofSeconds(requireNonNullElse(partition.backlogAgeSeconds(), 0L));
                if (partition.fault() != null) {
                    problems.add(subject + partition.fault());
                } else if (!function.paused() && age.compareTo(maxAge) > 0) {
                    problems.add(subject + "An event has waited for " + Times.rounded(age)
                            + (partition.owner() == null ? ", and no instance holds the partition." : "."));
                }
            }
        }
        return problems;
    }
}
