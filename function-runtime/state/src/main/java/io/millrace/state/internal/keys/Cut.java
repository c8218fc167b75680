package io.millrace.state.internal.keys;

import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.values.MapEntries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What a partition's keys have changed between two commits. Any one thread may use it. */
public final class Cut {
    record Changed(Slot slot, KeyState state) {}

    final List<Changed> changed;
    final Collection<MapEntries.Changed> maps;

    private final Keys keys;
    private final Totals totals;

    Cut(Keys keys, List<Changed> changed, Collection<MapEntries.Changed> maps, Totals totals) {
        this.keys = keys;
        this.changed = changed;
        this.maps = maps;
        this.totals = totals;
    }

    public Totals totals() {
        return totals;
    }

    /** In no order. With a table, it blocks. */
    public List<Cell> cells() throws IOException {
        List<Cell> cells = new ArrayList<>(changed.size() + 1);
        for (Changed key : changed) {
            KeyState state = key.state();
            cells.add(new Cell(
                    KeyFormat.cellKey(key.slot().key),
                    state.isEmpty()
                            ? null
                            : keys.format.write(
                                    state,
                                    new KeyFormat.Times(keys.schedule.dueAt(state), keys.schedule.cleanupAt(state)))));
        }
        for (MapEntries.Changed map : maps) {
            keys.entries.addCells(map, cells);
        }
        if (!cells.isEmpty()) {
            cells.add(totals.toCell());
        }
        return cells;
    }
}
