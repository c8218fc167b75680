package io.millrace.host.internal.view;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An app as {@code millrace status --json} shows it. The components are the names in its JSON, where null means unknown. */
public record Status(
        String app,
        List<Instance> instances,
        @Nullable Scaler scaler,
        List<FunctionStatus> functions,
        List<String> problems) {
    /** The last that a scaler decided, and how long ago it said so. */
    public record Scaler(int instances, String reason, long ageSeconds) {}

    public record Instance(String id, boolean stopping, List<String> faults) {}

    /**
     * One function.
     *
     * @param trigger what calls it, in words
     * @param hub null, as the group is, unless it reads one
     * @param handled the events, messages or requests that its running instances have handled
     * @param nextDue when its next timer or window is due
     * @param hubFault why its trigger could not be asked; backlogs are then as the hosts last reported them
     */
    public record FunctionStatus(
            String name,
            String trigger,
            @Nullable String hub,
            @Nullable String consumerGroup,
            boolean paused,
            @Nullable Long backlog,
            long handled,
            @Nullable String nextDue,
            long deadLetters,
            int queuedRedrives,
            long expiredEvents,
            int newLogs,
            long keylessEvents,
            @Nullable String hubFault,
            List<PartitionStatus> partitions) {}

    /** {@code finished} is where the owner has got to, or else the checkpoint. */
    public record PartitionStatus(
            String id,
            @Nullable String owner,
            @Nullable Long checkpoint,
            @Nullable Long finished,
            @Nullable Long last,
            @Nullable Long backlog,
            @Nullable Long backlogAgeSeconds,
            long expiredEvents,
            @Nullable String fault) {}

    /** {@code wording} says how much of each problem may be shown. */
    public static Status of(AppView app, Duration maxAge, Function<Problem, String> wording) {
        return new Status(
                app.name(),
                app.hosts().stream()
                        .map(host -> new Instance(
                                host.id(),
                                host.role() == Member.Role.LEAVING,
                                host.troubles().stream()
                                        .map(Member.Trouble::problem)
                                        .map(wording)
                                        .toList()))
                        .toList(),
                app.live()
                        .scaling()
                        .map(stored -> new Scaler(
                                stored.value().instances(),
                                stored.value().reason(),
                                Math.max(
                                        0,
                                        Duration.between(stored.modified(), app.storeTime())
                                                .toSeconds())))
                        .orElse(null),
                app.functions().stream()
                        .map(function -> of(function, app.storeTime(), wording))
                        .toList(),
                app.problems(maxAge).stream().map(wording).toList());
    }

    private static FunctionStatus of(FunctionView function, Instant storeTime, Function<Problem, String> wording) {
        return new FunctionStatus(
                function.name(),
                function.function().source(),
                function.function().readsALog() ? function.function().group().hub() : null,
                function.function().readsALog() ? function.function().group().name() : null,
                function.paused(),
                function.backlog().orElse(null),
                function.duties().mapToLong(duty -> duty.work().events()).sum(),
                function.nextDue().map(Instant::toString).orElse(null),
                function.deadLetters(),
                function.queuedRedrives(),
                function.expired(),
                function.partitions().stream()
                        .flatMap(partition -> partition.checkpoint().stream())
                        .mapToInt(checkpoint -> checkpoint.lineage().newLogs())
                        .max()
                        .orElse(0),
                function.duties().mapToLong(duty -> duty.work().keyless()).sum(),
                function.fault().map(FunctionView.Fault::problem).map(wording).orElse(null),
                function.partitions().stream()
                        .map(partition -> of(partition, storeTime, wording))
                        .toList());
    }

    private static PartitionStatus of(PartitionView partition, Instant storeTime, Function<Problem, String> wording) {
        return new PartitionStatus(
                partition.id(),
                partition.owner().orElse(null),
                partition.checkpoint().map(Checkpoint::sequenceNumber).orElse(null),
                partition.checkpoint().map(unused -> partition.finished()).orElse(null),
                partition.last().orElse(null),
                partition.backlog().orElse(null),
                partition.age(storeTime).map(Duration::toSeconds).orElse(null),
                partition.expired(),
                partition.fault().map(wording).orElse(null));
    }
}
