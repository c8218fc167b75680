package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNull;

import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.time.Spans;

/**
 * What is stored about all of a partition's keys together.
 *
 * @param entries in all of their maps
 * @param forgotten the closed windows of keys that have been dropped, with which each new key begins
 */
public record Totals(long keys, long entries, long nextMapId, Spans forgotten) {
    static final Totals NONE = new Totals(0, 0, 0, Spans.NONE);

    public static Totals read(Cell cell) {
        BytesIn in = new BytesIn(requireNonNull(cell.value()));
        return new Totals(in.number(), in.number(), in.number(), Spans.read(in));
    }

    public Cell toCell() {
        BytesOut out = new BytesOut().number(keys).number(entries).number(nextMapId);
        forgotten.writeTo(out);
        return new Cell(Cell.Kind.TOTALS.key().toBytes(), out.toBytes());
    }
}
