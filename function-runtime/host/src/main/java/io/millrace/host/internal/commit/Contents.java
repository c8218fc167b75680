package io.millrace.host.internal.commit;

import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segment;
import io.millrace.state.internal.cells.Segments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a head holds besides state.
 *
 * @param commit empty if there has been none
 * @param unsent the cells of the outputs that may not have been sent, in order
 */
public record Contents(Optional<Commit> commit, List<Cell> unsent) {
    /** It blocks, but reads little more than the first file of each segment. */
    public static Contents read(HeadRecords records, Head head) throws IOException {
        Segments.Cursor cells = cells(records, head);
        Commit commit = null;
        List<Cell> unsent = new ArrayList<>();
        for (Cell cell = cells.next(); cell != null && !cell.isState(); cell = cells.next()) {
            if (cell.kind() == Cell.Kind.COMMIT) {
                commit = Commit.read(cell);
            } else if (commit != null && !isSent(cell, commit.outputs().sent())) {
                unsent.add(cell);
            }
        }

        return new Contents(Optional.ofNullable(commit), unsent);
    }

    /** Reads every file, and throws if any is missing or damaged. */
    public static void verify(HeadRecords records, Head head) throws IOException {
        for (Segment segment : head.segments()) {
            for (int part = 0; part < segment.parts(); part++) {
                records.segments().read(segment, part);
            }
        }
    }

    /** All that are not deleted, in order. */
    public static Segments.Cursor cells(HeadRecords records, Head head) throws IOException {
        return Segments.changing(
                records.segments().merged(head.segments(), Tail.read(records, head)),
                cell -> cell.value() == null ? null : cell);
    }

    /** The key of one piece of a lot of outputs. Lots count from 0. */
    public static byte[] outputsKey(long lot, int piece) {
        return Cell.Kind.OUTPUTS.key().sortable(lot).sortable(piece).toBytes();
    }

    public static long lotOf(Cell outputs) {
        return outputs.restOfKey().sortable();
    }

    static boolean isSent(Cell cell, long lotsSent) {
        return cell.kind() == Cell.Kind.OUTPUTS && lotOf(cell) < lotsSent;
    }
}
