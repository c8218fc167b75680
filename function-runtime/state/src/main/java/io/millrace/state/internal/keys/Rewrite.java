package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNull;

import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segments;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.values.MapEntries;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies a partition's state, without the states and timers that a function lacks. It is for one pass. */
public final class Rewrite {
    private final KeyFormat format;
    private final Set<Long> droppedMaps = new HashSet<>();
    private Totals before = Totals.NONE;
    private long keys;
    private long entries;

    public Rewrite(Definition kept) {
        this.format = KeyFormat.opaque(kept);
    }

    /** {@code cells} has none that is deleted. The result has keys and map entries, but no totals. */
    public Segments.Cursor of(Segments.Cursor cells) {
        return Segments.changing(cells, this::rewritten);
    }

    /** Of all that has been copied. */
    public Totals totals() {
        return new Totals(keys, entries, before.nextMapId(), before.forgotten());
    }

    private @Nullable Cell rewritten(Cell cell) {
        if (cell.kind() == Cell.Kind.TOTALS) {
            before = Totals.read(cell);
        } else if (cell.kind() == Cell.Kind.MAP_ENTRY && !droppedMaps.contains(MapEntries.mapId(cell))) {
            entries++;
            return cell;
        } else if (cell.kind() == Cell.Kind.KEY) {
            byte[] stored = requireNonNull(cell.value());
            KeyState state = format.read(
                    stored, dropped -> Optional.ofNullable(dropped.map()).ifPresent(map -> droppedMaps.add(map.id())));
            keys += state.isEmpty() ? 0 : 1;
            return state.isEmpty() ? null : new Cell(cell.key(), format.write(state, KeyFormat.Times.of(stored)));
        }
        return null;
    }
}
