package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.trigger.PartitionedLog;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Finds out how far the functions have got that send numbered outputs to one log. All of a function's partitions on this host share
 * it, and it belongs to the loop.
 */
final class FirstStages {
    private static final Duration FOUND_AGAIN_AFTER = Duration.ofSeconds(30);
    /** Keeps a second stage to five management reads a second. */
    private static final Duration FOR_EACH_PARTITION = Duration.ofMillis(200);

    private static final HeadSummary.Sent NOTHING = new HeadSummary.Sent(Long.MIN_VALUE, Long.MAX_VALUE);

    /** What one look has found, by {@code app/function/partition}. */
    record Report(Map<String, HeadSummary.Sent> senders) {
        long through() {
            return senders.values().stream()
                    .mapToLong(HeadSummary.Sent::through)
                    .min()
                    .orElse(Long.MAX_VALUE);
        }
    }

    private final HostContext host;
    private final Environment env;
    private final PublishedFunction self;
    private final PartitionedLog log;
    private List<PublishedFunction> all = List.of();
    private long foundAt;
    private CompletableFuture<Report> latest = failedFuture(new NotStarted());
    private long askedAt;
    private int partitions;

    FirstStages(HostContext host, PublishedFunction self, PartitionedLog log) {
        this.host = host;
        this.env = host.env();
        this.self = self;
        this.log = log;
        this.foundAt = env.loop().nanoTime() - FOUND_AGAIN_AFTER.toNanos();
    }

    /** A recent report. */
    CompletableFuture<Report> report() {
        Duration interval = env.timings().commit().multipliedBy(3);
        boolean stale = env.loop()
                .hasElapsed(
                        partitions <= 4
                                ? interval
                                : Collections.max(List.of(interval, FOR_EACH_PARTITION.multipliedBy(partitions))),
                        askedAt);
        return latest.isCompletedExceptionally() || (latest.isDone() && stale)
                ? look(env.loop().hasElapsed(FOUND_AGAIN_AFTER, foundAt))
                : latest;
    }

    /** A report that knows every function that has been described by now. */
    CompletableFuture<Report> freshReport() {
        return look(true);
    }

    private CompletableFuture<Report> look(boolean findAgain) {
        long time = host.clock().settled(env.timings().timeLag());
        askedAt = env.loop().nanoTime();
        foundAt = findAgain ? askedAt : foundAt;
        latest = (findAgain ? env.io().call(() -> AppRecords.allFunctions(env.store())) : completedFuture(all))
                .thenCompose(functions -> {
                    all = functions;
                    return feeding(self, List.of(log.group()), time);
                })
                .whenComplete((report, failure) -> {
                    partitions = report == null ? partitions : report.senders().size();
                    foundAt -= report == null ? FOUND_AGAIN_AFTER.toNanos() : 0;
                });
        return latest;
    }

    /** Functions that feed each other in a circle cannot wait for each other. */
    private CompletableFuture<Report> feeding(PublishedFunction reader, List<Group> inputs, long time) {
        Map<String, HeadSummary.Sent> senders = new TreeMap<>();
        return CompletableFuture.allOf(all.stream()
                        .filter(stage -> feeds(stage, inputs) && !leadsTo(reader, stage, new HashSet<>()))
                        .map(stage -> feeding(stage, stage.inputs(), time)
                                .thenCompose(earlier -> read(stage, Math.min(time, earlier.through())))
                                .thenAccept(senders::putAll))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> new Report(senders));
    }

    /** {@code time} is what a partition that is drained has got to. One that has sent nothing yet counts too. */
    private CompletableFuture<Map<String, HeadSummary.Sent>> read(PublishedFunction stage, long time) {
        GroupRecords records = new GroupRecords(env.store(), stage.group());
        String prefix = stage.app() + "/" + stage.name() + "/";
        Map<String, HeadSummary.Sent> senders = new TreeMap<>();
        return env.io()
                .call(records::reader)
                .thenAccept(reader -> IntStream.range(
                                0,
                                reader.map(stored -> stored.value().partitions())
                                        .orElse(0))
                        .forEach(partition -> senders.put(prefix + partition, NOTHING)))
                .thenCompose(unused -> env.io().call(records::checkpoints))
                .thenCompose(checkpoints -> CompletableFuture.allOf(new TreeMap<>(checkpoints)
                        .entrySet().stream()
                                .map(stored -> sent(stage, stored.getKey(), stored.getValue(), time)
                                        .thenAccept(sent -> senders.put(prefix + stored.getKey(), sent)))
                                .toArray(CompletableFuture<?>[]::new)))
                .thenApply(unused -> senders);
    }

    private CompletableFuture<HeadSummary.Sent> sent(
            PublishedFunction stage, String partition, Checkpoint checkpoint, long time) {
        HeadSummary head = checkpoint.head();
        HeadSummary.Sent known = head == null || head.sent() == null ? NOTHING : head.sent();
        if (head == null || head.unsent()) {
            return completedFuture(known);
        }

        CompletableFuture<Boolean> drained = isDrained(stage.group(), partition, checkpoint.sequenceNumber());
        for (PublishedFunction.Joined other : stage.joined()) {
            drained = drained.thenCombine(
                    isDrained(
                            other.group(),
                            partition,
                            head.joined().getOrDefault(other.group().place(), Long.MIN_VALUE)),
                    Boolean::logicalAnd);
        }
        long through = Math.max(known.through(), head.wakeAt() == null ? time : Math.min(time, head.wakeAt() - 1));
        return drained.thenApply(yes -> yes
                ? new HeadSummary.Sent(
                        through, Math.min(known.by(), host.clock().now()))
                : known);
    }

    private CompletableFuture<Boolean> isDrained(Group input, String partition, long finished) {
        return log.neighbour(input)
                .map(other ->
                        other.ends(partition).handle((ends, failure) -> failure == null && ends.areReachedAt(finished)))
                .orElse(completedFuture(false));
    }

    private boolean leadsTo(PublishedFunction from, PublishedFunction to, Set<Group> visited) {
        return from.group().path().equals(to.group().path())
                || (visited.add(from.group())
                        && all.stream().anyMatch(next -> feeds(from, next.inputs()) && leadsTo(next, to, visited)));
    }

    private static boolean feeds(PublishedFunction stage, List<Group> inputs) {
        return inputs.stream().map(Group::place).anyMatch(stage.writesTo()::contains);
    }
}
