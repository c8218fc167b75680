package io.millrace.host.internal.commit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.state.internal.cells.MergePolicy;
import io.millrace.state.internal.cells.Segment;
import io.millrace.state.internal.cells.Segments;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges one owner's segments, and removes the files that no head or snapshot needs. It belongs to the loop. */
final class Upkeep {
    /** A listing costs as much as an upload. */
    private static final Duration COLLECTION_INTERVAL = Duration.ofSeconds(30);

    private record Merged(List<Segment> sources, Segment result) {}

    private final Environment env;
    private final HeadRecords records;
    private final long epoch;
    private final Fault fault;
    private long segmentsBegun;
    private CompletableFuture<?> merging = completedFuture(true);
    /** The segment that is being merged into, until a head has it. */
    private String mergingInto = "";

    private @Nullable Merged merged;
    private List<Segment> inHead = List.of();
    /** A former owner may have left some. */
    private boolean mayHaveGarbage = true;

    private boolean collectionPlanned;
    private long collectedAt;
    private Runnable collection = () -> {};
    private boolean closed;

    Upkeep(Environment env, HeadRecords records, long epoch) {
        this.env = env;
        this.records = records;
        this.epoch = epoch;
        this.fault = env.faults().aboutPartition(records.headName());
        this.collectedAt = env.loop().nanoTime() - COLLECTION_INTERVAL.toNanos();
    }

    String newSegmentName() {
        return HeadRecords.segmentName(epoch, segmentsBegun++);
    }

    /** The segments with a finished merge in place of its sources. */
    List<Segment> merged(List<Segment> segments) {
        int at = merged == null ? -1 : Collections.indexOfSubList(segments, merged.sources());
        return merged == null || at < 0
                ? segments
                : Stream.of(
                                segments.subList(0, at),
                                List.of(merged.result()),
                                segments.subList(at + merged.sources().size(), segments.size()))
                        .flatMap(List::stream)
                        .toList();
    }

    void committed(Head previous, Head next) {
        inHead = next.segments();
        mayHaveGarbage |= !next.segments().containsAll(previous.segments())
                || !next.snapshots().containsAll(previous.snapshots());
        if (merged != null && merged(inHead).equals(inHead)) {
            merged = null;
            mergingInto = "";
            mayHaveGarbage = true;
        }
    }

    /** {@code head} must just have been written, so that no earlier write that was in doubt can still take its place. */
    void tidy(Head head, long lotsSent, OptionalLong liveCells) {
        Bugs.whenDone(merge(head, lotsSent, liveCells), unused -> {}, reportedAsAFault -> {});
        long begun = segmentsBegun;
        String spared = mergingInto;
        collection = () -> collect(head, begun, spared);
        if (mayHaveGarbage && !collectionPlanned) {
            collectionPlanned = true;
            env.loop().schedule(COLLECTION_INTERVAL.minus(env.loop().since(collectedAt)), () -> collection.run());
        }
    }

    /** Completes when the merge that is running or due has ended. */
    CompletableFuture<?> merge(Head head, long lotsSent, OptionalLong liveCells) {
        if (closed) {
            return failedFuture(new NotStarted());
        }
        inHead = head.segments();
        List<Segment> sources = merging.isDone() && merged == null
                ? List.copyOf(MergePolicy.choose(head.segments(), liveCells))
                : List.of();
        if (!sources.isEmpty()) {
            String name = newSegmentName();
            boolean isBase = sources.getFirst().equals(head.segments().getFirst());
            mergingInto = name;
            merging = env.threads()
                    .bulk()
                    .call(() -> write(name, sources, isBase, lotsSent))
                    .whenComplete((result, failure) -> ended(sources, result, failure));
        }
        return merging;
    }

    Optional<Problem> problem() {
        return fault.problem();
    }

    void close() {
        closed = true;
        fault.cancel();
    }

    /** With no older segment, a deleted cell has nothing left to hide. */
    private Segment write(String name, List<Segment> sources, boolean isBase, long lotsSent) throws IOException {
        Segments segments = records.segments();
        return segments.write(
                name,
                isBase ? 0 : sources.getFirst().from(),
                sources.getLast().to(),
                Segments.changing(
                        segments.merged(sources, List.of()),
                        cell -> (isBase && cell.value() == null) || Contents.isSent(cell, lotsSent) ? null : cell));
    }

    private void ended(List<Segment> sources, @Nullable Segment result, @Nullable Throwable failure) {
        if (result != null && inHead.containsAll(sources)) {
            merged = new Merged(sources, result);
            fault.clear();
            return;
        }
        mergingInto = "";
        mayHaveGarbage = true;
        // Segments that held only outputs may rightly have gone meanwhile.
        if (!closed && inHead.containsAll(sources)) {
            fault.raise(requireNonNull(failure));
        }
    }

    /** Any later head has only what {@code head} has, the {@code spared} merge, and segments that were begun later. */
    private void collect(Head head, long begun, String spared) {
        collectionPlanned = false;
        collectedAt = env.loop().nanoTime();
        mayHaveGarbage = false;
        if (closed) {
            return;
        }
        CompletableFuture<?> collected = env.threads().bulk().run(() -> {
            HeadRecords.Folder folder = records.list();
            Set<String> needed = new HashSet<>(Set.of(spared));
            head.segments().forEach(segment -> needed.add(segment.name()));
            for (var snapshot : folder.snapshots().entrySet()) {
                if (head.snapshots().contains(snapshot.getKey())) {
                    snapshot.getValue().segments().forEach(segment -> needed.add(segment.name()));
                } else if (snapshot.getKey() < head.commit()) {
                    records.removeSnapshot(snapshot.getKey());
                }
            }
            for (HeadRecords.File file : folder.files()) {
                if (!needed.contains(file.segment())
                        && (file.epoch() < epoch || (file.epoch() == epoch && file.number() < begun))) {
                    records.remove(file);
                }
            }
        });
        Bugs.whenDone(collected, unused -> {}, leftToTheNext -> mayHaveGarbage = true);
    }
}
