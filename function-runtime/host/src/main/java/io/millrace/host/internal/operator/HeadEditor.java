package io.millrace.host.internal.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.commit.Runs;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Stored;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segments;
import io.millrace.state.internal.keys.Rewrite;
import io.millrace.state.internal.model.Definition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes one borrowed partition's head on an operator's word. Each method makes one try, and gives the checkpoint that then mirrors the head. */
record HeadEditor(Environment env, HeadRecords records) {
    /** Being no build of the app, it keeps a snapshot of what it changes. */
    private static final String BUILD = "operator";

    /** A kept head, and its commit. */
    record Snapshot(Head head, Commit commit) {
        Checkpoint checkpoint() {
            return Resume.checkpointOf(commit);
        }

        long lastFinished() {
            List<Long> finished = commit.progress().finished();
            return finished.isEmpty() ? checkpoint().sequenceNumber() : finished.getLast();
        }
    }

    /** Whether a checkpoint only mirrors a head. */
    static boolean isMirror(Checkpoint checkpoint) {
        return checkpoint.head() != null && checkpoint.head().mode() != Commit.Mode.MARKS;
    }

    /** The latest snapshot that has no event after {@code limit} in it. The present head counts as one. It blocks. */
    Snapshot snapshotBy(Checkpoint limit) throws IOException {
        Head present = records.head().map(Stored::value).orElse(Head.EMPTY);
        Map<Long, Head> kept = records.list().snapshots();
        kept.keySet().retainAll(present.snapshots());
        kept.put(present.commit(), present);
        List<Snapshot> candidates = new ArrayList<>();
        for (Head head : kept.values()) {
            readable(head, false)
                    .flatMap(Contents::commit)
                    .map(commit -> new Snapshot(head, commit))
                    .filter(snapshot -> snapshot.checkpoint()
                                    .lineage()
                                    .hubCreatedAt()
                                    .equals(limit.lineage().hubCreatedAt())
                            && snapshot.lastFinished() <= limit.sequenceNumber())
                    .ifPresent(candidates::add);
        }
        candidates.sort(Comparator.comparingLong(Snapshot::lastFinished));
        for (Snapshot snapshot : candidates.reversed()) {
            if (readable(snapshot.head(), true).isPresent()) {
                return snapshot;
            }
        }
        throw new IllegalStateException(
                "Partition %s has no whole snapshot from before that place. Choose a later one, or use --state reset."
                        .formatted(records.partition()));
    }

    /** Outputs that are committed stay to be sent, and their numbers go on, unless the head is too damaged to tell them. */
    CompletableFuture<Checkpoint> rewind(
            Fence fence, Checkpoint to, Map<String, Commit.Input> joined, Commit.Mode mode, StateChoice choice) {
        return withLog(fence, mode == Commit.Mode.STATE && choice != StateChoice.RESET, log -> {
            Head current = log.head();
            String incarnation = env.newId();
            return env.threads()
                    .bulk()
                    .call(() -> rewound(current, to, joined, mode, choice, incarnation))
                    .thenCompose(edit -> log.replace(edit.base(), edit.commit(), edit.cells())
                            .thenApply(written ->
                                    mirror(edit.commit(), log.head(), choice == StateChoice.RESET ? null : to.head())));
        });
    }

    /** Reads where the partition stands, and lets {@code skip} say what becomes of its next event. */
    CompletableFuture<Checkpoint> skip(
            Fence fence, Checkpoint stored, Function<Checkpoint, CompletableFuture<Incoming>> skip) {
        Commit.Mode mode = requireNonNull(stored.head()).mode();
        return withLog(
                fence,
                true,
                log -> log.read().thenCompose(contents -> {
                    Commit last = Resume.from(stored, contents.commit(), mode, env.newId());
                    return skip.apply(Resume.checkpointOf(last)).thenCompose(event -> {
                        Commit next = without(last, event);
                        return log.append(next, List.of())
                                .thenApply(written -> mirror(next, log.head(), stored.head()));
                    });
                }));
    }

    /** Rewrites the state as {@code kept} reads it, which leaves out any name that it lacks. */
    CompletableFuture<Checkpoint> rewrite(Fence fence, Checkpoint stored, Definition kept) {
        return withLog(
                fence,
                stored.head() != null,
                log -> log.read().thenCompose(contents -> {
                    Head current = log.head();
                    Commit commit = Resume.from(stored, contents.commit(), Commit.Mode.STATE, env.newId());
                    AtomicReference<Rewrite> rewrite = new AtomicReference<>();
                    return log.writeSegment(() -> rewrite.updateAndGet(earlier -> new Rewrite(kept))
                                    .of(Contents.cells(records, current)))
                            .thenCompose(segment -> log.replace(
                                    Head.EMPTY.holding(List.of(segment), new byte[0]),
                                    commit,
                                    Stream.concat(
                                                    contents.unsent().stream(),
                                                    Stream.of(requireNonNull(rewrite.get())
                                                            .totals()
                                                            .toCell()))
                                            .toList()))
                            .thenApply(written -> mirror(commit, log.head(), stored.head()));
                }));
    }

    private record Edit(Head base, Commit commit, List<Cell> cells) {}

    private Edit rewound(
            Head current,
            Checkpoint to,
            Map<String, Commit.Input> joined,
            Commit.Mode mode,
            StateChoice choice,
            String incarnation)
            throws IOException {
        Contents contents = choice == StateChoice.KEEP && mode == Commit.Mode.STATE
                ? Contents.read(records, current)
                : readable(current, false).orElse(new Contents(Optional.empty(), List.of()));
        Checkpoint.Lineage lineage = to.lineage();
        // The head may be a generation ahead of its mirror.
        while (lineage.generation()
                <= contents.commit()
                        .map(commit -> commit.progress().prefix().lineage().generation())
                        .orElse(-1)) {
            lineage = lineage.rewound(lineage.hubCreatedAt().orElseThrow());
        }
        Commit moved = Resume.from(to.with(lineage), contents.commit(), mode, incarnation)
                .joining(joined);
        if (choice != StateChoice.RESTORE || mode != Commit.Mode.STATE) {
            return new Edit(
                    choice == StateChoice.KEEP && mode == Commit.Mode.STATE ? current : Head.EMPTY,
                    moved,
                    contents.unsent());
        }
        Snapshot snapshot = snapshotBy(to);
        Commit.Progress then = snapshot.commit().progress();
        long lots = snapshot.commit().outputs().lots();
        return new Edit(
                snapshot.head(),
                new Commit(
                        mode,
                        Commit.Progress.of(then.prefix().with(lineage), then.finished(), then.floors()),
                        snapshot.commit().marks(),
                        contents.commit().isPresent()
                                ? moved.outputs()
                                : new Commit.Outputs(incarnation, Map.of(), lots, lots, null),
                        moved.letters(),
                        snapshot.commit().joined()),
                contents.unsent());
    }

    private static Commit without(Commit commit, Incoming event) {
        Commit.Progress before = commit.progress();
        Map<String, Long> onTrial = new TreeMap<>(commit.letters().onTrial());
        onTrial.remove(DeadLetter.idOf(event));
        return new Commit(
                commit.mode(),
                Commit.Progress.of(
                        before.prefix().movedTo(event.position()),
                        new Runs()
                                .addAll(Runs.of(before.finished()), event.sequenceNumber())
                                .edges(),
                        before.floors()),
                commit.marks(),
                commit.outputs(),
                new Commit.Letters(onTrial, commit.letters().removed()),
                commit.joined());
    }

    /** Only an owner knows when the state's first timer is due, so one is asked for at once. */
    private Checkpoint mirror(Commit commit, Head head, @Nullable HeadSummary earlier) {
        boolean hasState = commit.mode() == Commit.Mode.STATE && earlier != null;
        return Resume.checkpointOf(commit)
                .withHead(new HeadSummary(
                        commit.mode(),
                        hasState ? env.loop().now().toEpochMilli() : null,
                        commit.outputs().anyUnsent(),
                        earlier == null ? 0 : earlier.keys(),
                        earlier == null ? 0 : earlier.heapBytes(),
                        head.storedBytes(),
                        null,
                        commit.joinedPositions()));
    }

    private Optional<Contents> readable(Head head, boolean whole) throws IOException {
        try {
            if (whole) {
                Contents.verify(records, head);
            }
            return Optional.of(Contents.read(records, head));
        } catch (Segments.Unreadable damaged) {
            return Optional.empty();
        }
    }

    private CompletableFuture<Checkpoint> withLog(
            Fence fence, boolean mustExist, Function<CommitLog, CompletableFuture<Checkpoint>> work) {
        return CommitLog.open(env, records, BUILD, mustExist, fence::prove)
                .thenCompose(log -> work.apply(log).whenComplete((done, failure) -> log.close()));
    }
}
