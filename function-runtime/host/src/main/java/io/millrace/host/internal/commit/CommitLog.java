package io.millrace.host.internal.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.MergePolicy;
import io.millrace.state.internal.cells.Segment;
import io.millrace.state.internal.cells.Segments;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One owner's hold on a partition's head. It belongs to the loop.
 *
 * <p>Opening it reads the head, proves ownership, and writes the head on the version that was read, as a fence does for the
 * checkpoint. From then on no former owner can commit. Each commit is a conditional write of the head, after the files that it names.
 */
public final class CommitLog {
    private static final Duration SNAPSHOT_INTERVAL = Duration.ofHours(1);
    private static final int SNAPSHOTS_KEPT = 24;

    /** Says that the head is no longer this owner's. */
    public static final class Superseded extends RuntimeException implements Problem.Explained {
        private Superseded(String name) {
            super("The record " + name + " was replaced or deleted by someone else.", null, false, false);
        }
    }

    private final Environment env;
    private final HeadRecords records;
    private final String build;
    private final Upkeep upkeep;
    private Head head;
    private String version;
    /** How many lots of outputs there were at the last commit. */
    private long lots = Long.MAX_VALUE;

    private CommitLog(Environment env, HeadRecords records, String build, Head head, String version) {
        this.env = env;
        this.records = records;
        this.build = build;
        this.head = head;
        this.version = version;
        this.upkeep = new Upkeep(env, records, head.epoch());
    }

    /** Makes one try. Unless it {@code mustExist}, a head that is missing is made. */
    public static CompletableFuture<CommitLog> open(
            Environment env,
            HeadRecords records,
            String build,
            boolean mustExist,
            Supplier<CompletableFuture<?>> proveOwnership) {
        record Found(Head head, @Nullable String version) {}
        return env.io()
                .call(() -> {
                    Optional<Stored<Head>> stored = records.head();
                    if (stored.isPresent()) {
                        return new Found(stored.get().value(), stored.get().version());
                    }
                    if (mustExist) {
                        throw new Segments.Unreadable(records.headName(), "is missing");
                    }
                    // Files that a lost head has left behind must not be in the way.
                    return new Found(
                            Head.EMPTY.takenBy(
                                    "",
                                    records.list().files().stream()
                                            .mapToLong(HeadRecords.File::epoch)
                                            .max()
                                            .orElse(0)),
                            null);
                })
                .thenCompose(found -> {
                    Head ours = found.head().takenBy(env.newId(), found.head().epoch() + 1);
                    return proveOwnership
                            .get()
                            .thenCompose(proven -> env.io().call(() -> records.putHead(ours, found.version())))
                            .thenCompose(written -> written.isPresent()
                                    ? completedFuture(new CommitLog(env, records, build, ours, written.get()))
                                    : open(env, records, build, mustExist, proveOwnership));
                });
    }

    public Head head() {
        return head;
    }

    public CompletableFuture<Contents> read() {
        Head current = head;
        return env.threads().bulk().call(() -> Contents.read(records, current));
    }

    /**
     * Makes one try to commit. If that fails it may have happened all the same, so the next try must have the same cells or
     * later versions of them. Tries must not overlap.
     */
    public CompletableFuture<?> append(Commit commit, List<Cell> cells) {
        if (upkeep.merged(head.segments()).size() >= MergePolicy.MAX_SEGMENTS) {
            return upkeep.merge(head, commit.outputs().sent(), OptionalLong.empty())
                    .thenCompose(unused -> append(commit, cells));
        }
        boolean earlierAreSent = commit.outputs().sent() >= lots;
        return write(
                commit,
                cells,
                current -> current.holding(
                        upkeep.merged(current.segments()).stream()
                                .filter(segment -> segment.cells() > 0 || !earlierAreSent)
                                .toList(),
                        current.tail()));
    }

    /** The same, in place of all that is stored: on top of the segments and tail of {@code base}. */
    public CompletableFuture<?> replace(Head base, Commit commit, List<Cell> cells) {
        return write(
                commit,
                cells,
                current -> Head.EMPTY.takenBy(current.writer(), current.epoch()).holding(base.segments(), base.tail()));
    }

    /** Writes cells that are in order as a segment, for {@link #replace}. The cursor is made and used on another thread. */
    public CompletableFuture<Segment> writeSegment(Callable<Segments.Cursor> cells) {
        String name = upkeep.newSegmentName();
        long commit = head.commit();
        return env.threads().bulk().call(() -> records.segments().write(name, 0, commit, cells.call()));
    }

    /** Starts any merge that is due, and removes files that are no longer needed. Call it only after a commit has succeeded. */
    public void tidy(long lotsSent, OptionalLong liveCells) {
        upkeep.tidy(head, lotsSent, liveCells);
    }

    /** Whether a merge waits for the next commit. */
    public boolean hasMerged() {
        return !upkeep.merged(head.segments()).equals(head.segments());
    }

    public Optional<Problem> problem() {
        return upkeep.problem();
    }

    public void close() {
        upkeep.close();
    }

    private CompletableFuture<Boolean> write(Commit commit, List<Cell> cells, UnaryOperator<Head> base) {
        Head previous = head;
        String expected = version;
        Head kept = base.apply(previous);
        String name = upkeep.newSegmentName();
        long now = env.loop().now().toEpochMilli();
        return env.threads()
                .bulk()
                .call(() -> following(previous, stored(kept, previous.commit() + 1, name, commit, cells), commit, now))
                .thenCompose(next -> env.io()
                        .call(() -> records.putHead(next, expected))
                        .thenCompose(written -> {
                            if (written.isEmpty()) {
                                return readAgain().thenCompose(unused -> write(commit, cells, base));
                            }
                            upkeep.committed(previous, next);
                            head = next;
                            version = written.get();
                            lots = commit.outputs().lots();
                            return completedFuture(true);
                        }));
    }

    /** A refusal may only mean that an earlier write of ours, whose reply was lost, did happen. */
    private CompletableFuture<?> readAgain() {
        return env.io().call(records::head).thenAccept(found -> {
            if (found.isEmpty() || !found.get().value().writer().equals(head.writer())) {
                throw new Superseded(records.headName());
            }
            head = found.get().value();
            version = found.get().version();
            lots = Long.MAX_VALUE;
        });
    }

    /** Adds cells to a head's tail, or if that gets too long, uploads them with it. It blocks. */
    private Head stored(Head base, long number, String name, Commit commit, List<Cell> cells) throws IOException {
        List<Cell> all = new ArrayList<>(Tail.read(records, base));
        all.removeIf(cell -> Contents.isSent(cell, commit.outputs().sent()));
        all.addAll(cells);
        all.add(commit.toCell());
        List<Cell> newest = Segments.newestOfEach(all);
        Optional<byte[]> tail = Tail.write(newest);
        if (tail.isPresent()) {
            return base.holding(base.segments(), tail.get());
        }
        List<Segment> segments = new ArrayList<>(base.segments());
        segments.add(records.segments()
                .write(name, segments.isEmpty() ? 0 : segments.getLast().to() + 1, number, Segments.over(newest)));
        return base.holding(segments, new byte[0]);
    }

    /** Keeps the previous head as a snapshot each hour, and before another build first changes the state. It blocks. */
    private Head following(Head previous, Head content, Commit commit, long now) throws IOException {
        List<Long> snapshots = new ArrayList<>(commit.mode() == Commit.Mode.STATE ? previous.snapshots() : List.of());
        boolean due = commit.mode() == Commit.Mode.STATE
                && previous.commit() > 0
                && (!previous.build().equals(build)
                        || Math.abs(now - previous.snapshotAt()) >= SNAPSHOT_INTERVAL.toMillis());
        if (due) {
            records.keepSnapshot(previous);
            snapshots.add(previous.commit());
        }
        return new Head(
                previous.writer(),
                content.history(),
                previous.epoch(),
                previous.commit() + 1,
                content.segments(),
                content.tail(),
                snapshots.subList(Math.max(0, snapshots.size() - SNAPSHOTS_KEPT), snapshots.size()),
                due ? now : previous.snapshotAt(),
                build);
    }
}
