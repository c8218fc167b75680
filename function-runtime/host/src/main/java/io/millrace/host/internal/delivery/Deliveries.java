package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.StateMemory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Loads the partitions of one function. */
public final class Deliveries implements Delivery.Loader {
    private final HostContext host;
    private final LogFunction function;
    private final Optional<Effects> effects;
    private final StateNames names;
    private final KeyPlacement placement;
    private final Targets targets;

    /** {@code effects} is empty if the function's events may take effect more than once. */
    public Deliveries(HostContext host, LogFunction function, Optional<Effects> effects, StateNames names) {
        this.host = host;
        this.function = function;
        this.effects = effects;
        this.names = names;
        this.placement = new KeyPlacement(
                host.env(), function, effects.map(Effects::keyPlacement).orElse(Effects.ANY));
        this.targets = new Targets(host.env().loop());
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
        return names.check()
                .thenCompose(readable -> claim.openHead(mustExist))
                .thenCompose(log -> effects.isPresent()
                        ? exactlyOnce(claim, stored, log, effects.get())
                        : atLeastOnce(claim, stored, log));
    }

    private CompletableFuture<Delivery> atLeastOnce(Claim claim, Checkpoint stored, CommitLog log) {
        return log.read(null).thenCompose(contents -> {
            if (!contents.unsent().isEmpty()) {
                throw new Problem.Refusal(
                        "An earlier build has committed outputs that are not sent yet. Run that build until they are, or give this one @ExactlyOnce.");
            }
            Commit start = Resume.from(
                    stored, contents.commit(), Commit.Mode.MARKS, host.env().newId());
            Checkpoint checkpoint = Resume.checkpointOf(start).with(stored.crashes());
            return log.replace(Head.EMPTY, start, List.of())
                    .thenApply(written -> new AtLeastOnce(claim, checkpoint, log, start));
        });
    }

    private CompletableFuture<Delivery> exactlyOnce(Claim claim, Checkpoint stored, CommitLog log, Effects what) {
        Optional<Keys> keys = what.state()
                .map(state -> new Keys(
                        state,
                        claim.partition(),
                        (input, original) -> function.log().restore(claim.hub(), claim.partition(), original),
                        what.memory(),
                        null));
        return log.read(keys.<Contents.StateReader>map(loading -> cells -> load(loading, cells, what.memory()))
                        .orElse(null))
                .thenCompose(contents -> {
                    Commit start = Resume.from(
                            stored, contents.commit(), what.mode(), host.env().newId());
                    Outgoing outgoing = new Outgoing(claim, targets, what.sinks(), start.outputs(), contents.unsent());
                    return (contents.commit().equals(Optional.of(start))
                                    ? completedFuture(true)
                                    : keys.isPresent()
                                            ? log.append(start, List.of())
                                            : log.replace(Head.EMPTY, start, contents.unsent()))
                            .<Delivery>thenApply(written -> new ExactlyOnce(
                                    claim,
                                    log,
                                    start,
                                    stored.crashes(),
                                    outgoing,
                                    new PartitionLedger(
                                            claim, start, outgoing, keys.orElse(null), placement.of(claim.partition())),
                                    names));
                })
                .whenComplete((loaded, failure) ->
                        keys.filter(unused -> failure != null).ifPresent(Keys::close));
    }

    private static void load(Keys keys, List<Cell> cells, StateMemory memory) throws IOException {
        keys.load(cells);
        if (memory.isOverfull()) {
            throw new Problem.Refusal(memory.advice());
        }
    }
}
