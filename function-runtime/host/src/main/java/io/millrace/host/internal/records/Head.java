package io.millrace.host.internal.records;

import io.millrace.state.internal.cells.Segment;
import java.util.List;

/**
 * Says which files hold what a partition has committed. Replacing it is the commit.
 *
 * @param writer the same for all heads of one owner's tenure
 * @param history changes whenever the state is replaced rather than added to, so that no copy of it can be brought up to date
 * @param epoch rises with each owner, and begins the names of that owner's files
 * @param commit rises with each commit; 0 until the first
 * @param segments oldest first
 * @param tail the cells that are newer than all segments, deflated
 * @param snapshots the commits whose heads are kept, oldest first
 * @param snapshotAt when the newest of those was kept, in Unix milliseconds
 * @param build of the app that made the commit
 */
@SuppressWarnings("ArrayRecordComponent")
public record Head(
        String writer,
        String history,
        long epoch,
        long commit,
        List<Segment> segments,
        byte[] tail,
        List<Long> snapshots,
        long snapshotAt,
        String build) {
    public static final Head EMPTY = new Head("", "", 0, 0, List.of(), new byte[0], List.of(), 0, "");

    public Head takenBy(String otherWriter, long otherEpoch) {
        return new Head(
                otherWriter,
                history.isEmpty() ? otherWriter : history,
                otherEpoch,
                commit,
                segments,
                tail,
                snapshots,
                snapshotAt,
                build);
    }

    public Head holding(List<Segment> otherSegments, byte[] otherTail) {
        return new Head(writer, history, epoch, commit, otherSegments, otherTail, snapshots, snapshotAt, build);
    }

    public long storedBytes() {
        return tail.length + segments.stream().mapToLong(Segment::bytes).sum();
    }
}
