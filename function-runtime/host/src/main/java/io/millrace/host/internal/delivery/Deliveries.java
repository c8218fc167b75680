package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.partition.FirstCheckpoint;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.state.internal.keys.Keys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads the partitions of one function. */
public final class Deliveries implements Delivery.Loader {
    private static final FirstStages.Report NO_STAGES = new FirstStages.Report(Map.of());

    private final HostContext host;
    private final LogFunction function;
    private final Optional<Effects> effects;
    private final StateNames names;
    private final KeyPlacement placement;
    private final Targets targets;
    private final Replicas replicas;
    private final List<PartitionedLog> logs;
    /** For each of the logs; or none, if the function has no use for time. */
    private final List<FirstStages> stages;

    /** {@code effects} is empty if the function's events may take effect more than once. {@code warmed} runs when a partition may be asked for. */
    public Deliveries(
            HostContext host,
            LogFunction function,
            PublishedFunction described,
            Optional<Effects> effects,
            StateNames names,
            Runnable warmed) {
        this.host = host;
        this.function = function;
        this.effects = effects;
        this.names = names;
        this.placement = new KeyPlacement(
                host.env(), function, effects.map(Effects::keyPlacement).orElse(Effects.ANY));
        this.targets = new Targets(host.env().loop());

        this.logs = Stream.concat(Stream.of(function.log()), effects.stream().flatMap(what -> what.joined().stream()))
                .toList();
        this.replicas = new Replicas(host.env(), function, logs, effects, warmed);
        this.stages = effects.filter(Effects::passesTimeOn).isEmpty()
                ? List.of()
                : logs.stream()
                        .map(log -> new FirstStages(host, described, log))
                        .toList();
    }

    /** Makes one try. It fails with a message for the operator unless a key can be in the same partition of each log. */
    public static CompletableFuture<?> refuseUnlessAlike(PartitionedLog first, List<PartitionedLog> joined) {
        return CompletableFuture.allOf(joined.stream()
                .map(other -> first.layout().thenAcceptBoth(other.layout(), (ours, theirs) -> {
                    if (!ours.partitions().equals(theirs.partitions())) {
                        throw new Problem.Refusal(
                                "The hubs '%s' and '%s' cannot be joined, because they have %d and %d partitions. Re-key one of them into a hub with the other's count, with an @ExactlyOnce function."
                                        .formatted(
                                                first.group().hub(),
                                                other.group().hub(),
                                                ours.partitions().size(),
                                                theirs.partitions().size()));
                    }
                }))
                .toArray(CompletableFuture<?>[]::new));
    }

    public Replicas replicas() {
        return replicas;
    }

    @Override
    public CompletableFuture<Delivery> load(String partition, Fence fence, Checkpoint stored) {
        Claim claim = new Claim(host, function, partition, fence);
        HeadSummary summary = stored.head();
        if (effects.isEmpty() && summary == null) {
            return completedFuture(new AtLeastOnce(claim, stored, null, null));
        }
        boolean mustExist = summary != null && (summary.mode() == Commit.Mode.STATE || summary.unsent());
        // Another build may have stored a new name since this one started.
        return CompletableFuture.allOf(names.check(), refuseUnlessAlike(function.log(), logs.subList(1, logs.size())))
                .thenCompose(fit -> claim.openHead(mustExist))
                .thenCompose(log -> log.read()
                        .thenCompose(contents -> effects.isPresent()
                                ? withReceipts(claim, stored, log, contents)
                                : atLeastOnce(claim, stored, log, contents)));
    }

    private CompletableFuture<Delivery> atLeastOnce(Claim claim, Checkpoint stored, CommitLog log, Contents contents) {
        if (!contents.unsent().isEmpty()) {
            throw new Problem.Refusal(
                    "An earlier build has committed outputs that are not sent yet. Run that build until they are, or give this one @ExactlyOnce.");
        }
        Commit start = Resume.from(
                        stored, contents.commit(), Commit.Mode.MARKS, host.env().newId())
                .joining(Map.of());
        Checkpoint checkpoint = Resume.checkpointOf(start).with(stored.crashes());
        return log.replace(Head.EMPTY, start, List.of())
                .thenApply(written -> new AtLeastOnce(claim, checkpoint, log, start));
    }

    private CompletableFuture<Delivery> withReceipts(Claim claim, Checkpoint stored, CommitLog log, Contents contents) {
        Effects what = effects.orElseThrow();
        Commit resumed =
                Resume.from(stored, contents.commit(), what.mode(), host.env().newId());
        return what.database().isEmpty()
                ? exactlyOnce(claim, stored, log, contents, resumed, null)
                : Receipts.open(claim, what.database().get(), resumed)
                        .thenCompose(receipts -> exactlyOnce(claim, stored, log, contents, resumed, receipts));
    }

    private CompletableFuture<Delivery> exactlyOnce(
            Claim claim,
            Checkpoint stored,
            CommitLog log,
            Contents contents,
            Commit resumed,
            @Nullable Receipts receipts) {
        Effects what = effects.orElseThrow();
        Outgoing outgoing = new Outgoing(claim, targets, what.sinks(), resumed.outputs(), contents.unsent());
        List<CompletableFuture<Commit.Input>> positions = IntStream.range(0, logs.size())
                .mapToObj(index -> position(claim, resumed, index))
                .toList();
        List<CompletableFuture<FirstStages.Report>> reports =
                stages.stream().map(FirstStages::report).toList();
        return CompletableFuture.allOf(
                        Stream.concat(positions.stream(), reports.stream()).toArray(CompletableFuture<?>[]::new))
                .thenCompose(unused -> {
                    Commit start = resumed.joining(IntStream.range(1, logs.size())
                            .boxed()
                            .collect(Collectors.toMap(
                                    index -> logs.get(index).group().place(),
                                    index -> positions.get(index).join())));
                    Intake intake = new Intake(IntStream.range(0, logs.size())
                            .mapToObj(index -> input(
                                    claim,
                                    index,
                                    Receipt.applied(
                                            receipts == null ? List.of() : receipts.inherited,
                                            positions.get(index).join()),
                                    stages.isEmpty()
                                            ? NO_STAGES
                                            : reports.get(index).join()))
                            .toList());
                    CompletableFuture<?> written = contents.commit().equals(Optional.of(start))
                            ? completedFuture(true)
                            : what.state().isPresent()
                                    ? log.append(start, List.of())
                                    : log.replace(Head.EMPTY, start, contents.unsent());
                    return written.thenCompose(done -> what.state().isEmpty()
                                    ? completedFuture(Optional.<Keys>empty())
                                    : replicas.take(claim.partition(), log.head())
                                            .thenApply(Optional::of))
                            .thenApply(keys -> new ExactlyOnce(
                                    new Loaded(
                                            claim,
                                            log,
                                            start,
                                            intake,
                                            outgoing,
                                            keys.orElse(null),
                                            receipts,
                                            what.opener(),
                                            placement.of(claim.partition()),
                                            names,
                                            !what.writesTo().isEmpty(),
                                            committed -> keys.ifPresent(held -> replicas.release(
                                                    claim.partition(),
                                                    held,
                                                    Optional.of(log.head()).filter(head -> committed)))),
                                    stored.crashes()));
                });
    }

    private Input input(Claim claim, int index, Commit.Input position, FirstStages.Report report) {
        Watermark watermark = new Watermark(
                stages.isEmpty() ? null : stages.get(index),
                report,
                logs.get(index),
                claim.partition(),
                position.progress().prefix().sequenceNumber());
        return new Input(claim, index, logs.get(index), position, watermark);
    }

    /** In a log that it has not read before, a join begins where a function of that log alone would. */
    private CompletableFuture<Commit.Input> position(Claim claim, Commit commit, int index) {
        PartitionedLog log = logs.get(index);
        Commit.Input known = index == 0
                ? new Commit.Input(commit.progress(), commit.marks())
                : commit.joined().get(log.group().place());
        if (known != null) {
            return completedFuture(known);
        }
        Environment env = host.env();
        GroupRecords records = new GroupRecords(env.store(), log.group());
        return env.io()
                .call(records::reader)
                .thenApply(reader ->
                        reader.map(Stored::value).orElse(new Reader(host.app().app(), function.name(), 0, null)))
                .thenCompose(reader -> env.io()
                        .call(() -> records.checkpoint(claim.partition()))
                        .thenCompose(stored -> new FirstCheckpoint(env.io(), env.store(), log, reader)
                                .choose(claim.partition(), stored)))
                .thenApply(first -> new Commit.Input(Resume.at(first, List.of()), Commit.Marks.NONE));
    }
}
