package io.millrace.host.internal.commit;

import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides where an owner goes on, given a partition's checkpoint and its last commit. */
public final class Resume {
    private Resume() {}

    /** {@code mode} is the new owner's. {@code incarnation} is used if there is no commit to take one from. */
    public static Commit from(Checkpoint checkpoint, Optional<Commit> last, Commit.Mode mode, String incarnation) {
        if (last.isEmpty()) {
            return new Commit(
                    mode,
                    at(checkpoint, List.of()),
                    Commit.Marks.NONE,
                    Commit.Outputs.begin(incarnation),
                    Commit.Letters.NONE,
                    Map.of());
        }
        Commit stored = last.get();
        Checkpoint committed = stored.progress().prefix();
        if (checkpoint.lineage().generation() > committed.lineage().generation()) {
            // After a rewind, time goes back with the events. In a new log it goes on, or closed windows would open
            // again.
            boolean newLog =
                    checkpoint.lineage().newLogs() > committed.lineage().newLogs();
            List<Commit.Floor> floors = newLog && !stored.progress().floors().isEmpty()
                    ? List.of(new Commit.Floor(
                            Long.MIN_VALUE, stored.progress().floors().getLast().time()))
                    : List.of();
            return new Commit(
                    mode,
                    at(checkpoint, floors),
                    Commit.Marks.NONE,
                    stored.outputs(),
                    new Commit.Letters(Map.of(), stored.letters().removed()),
                    stored.joined());
        }
        Commit.Progress progress;
        if (stored.mode() == Commit.Mode.STATE && mode == Commit.Mode.STATE) {
            // Whoever moved the checkpoint on has not added its events to the state. Only a new generation may move it
            // back.
            Checkpoint.Lineage lineage = committed.lineage();
            progress = checkpoint.isAheadOf(committed)
                    ? Commit.Progress.of(
                            committed.with(
                                    lineage.rewound(lineage.hubCreatedAt().orElseThrow())),
                            stored.progress().finished(),
                            stored.progress().floors())
                    : stored.progress();
        } else {
            boolean headIsTheTruth = stored.mode() == Commit.Mode.MARKS
                    ? committed.isAheadOf(checkpoint)
                    : !checkpoint.isAheadOf(committed);
            progress = headIsTheTruth ? stored.progress() : at(checkpoint, List.of());
        }
        return new Commit(mode, progress, stored.marks(), stored.outputs(), stored.letters(), stored.joined());
    }

    /** The progress that a checkpoint tells of. */
    public static Commit.Progress at(Checkpoint checkpoint, List<Commit.Floor> floors) {
        return Commit.Progress.of(
                checkpoint.withBeyond(new BitSet(), checkpoint.lettersThrough()),
                Runs.beyond(checkpoint).edges(),
                floors);
    }

    /** As much of a commit's progress as a checkpoint can hold. */
    public static Checkpoint checkpointOf(Commit commit) {
        Checkpoint prefix = commit.progress().prefix();
        long lettersThrough = commit.letters().onTrial().values().stream().reduce(prefix.lettersThrough(), Math::max);
        return prefix.withBeyond(
                Runs.of(commit.progress().finished()).bitsAfter(prefix.sequenceNumber()),
                lettersThrough > prefix.sequenceNumber() ? lettersThrough : -1);
    }
}
