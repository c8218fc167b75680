package io.millrace.simulation.internal;

import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stands in for a local disk. */
final class MemoryTable implements Table {
    private final NavigableMap<byte[], byte[]> cells = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte @Nullable [] get(byte[] key) {
        return cells.get(key);
    }

    @Override
    public void scan(byte[] prefix, byte[] from, Predicate<Cell> visitor) {
        for (var cell : cells.tailMap(from).entrySet()) {
            if (!Arrays.equals(prefix, Arrays.copyOf(cell.getKey(), prefix.length))
                    || !visitor.test(new Cell(cell.getKey(), cell.getValue()))) {
                return;
            }
        }
    }

    @Override
    public void write(List<Cell> written) {
        written.forEach(cell -> cells.compute(cell.key(), (key, earlier) -> cell.value()));
    }

    @Override
    public void delete() {}
}
