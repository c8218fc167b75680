package io.millrace.state.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of all of a partition's {@link MapState}s. With a {@link Table}, it holds only those that the table does not have yet.
 * A key's call may read its own maps at any time; all else is under the lane's monitor.
 */
public final class MapEntries {
    /** Stands for an entry that has been removed. */
    public static final Value REMOVED = Value.ofJson(new byte[0], 0, Long.MIN_VALUE);

    private static final int ENTRY_BYTES = 96;

    /** What has changed in one map since the last commit. If it is {@code dropped}, so are all of its entries in the table. */
    public record Changed(long id, @Nullable StateType type, Map<String, Value> entries, boolean dropped) {}

    private static final class Held {
        final Map<String, Value> entries = new ConcurrentHashMap<>(2);

        /** False for as long as no commit can have any of them. */
        boolean stored = true;
    }

    private final @Nullable Table table;
    private final Map<Long, Held> maps = new ConcurrentHashMap<>();
    private Map<Long, Changed> changed = new HashMap<>();
    private long weight;
    private long changedWeight;

    public MapEntries(@Nullable Table table) {
        this.table = table;
    }

    public long weight() {
        return weight;
    }

    public long changedWeight() {
        return changedWeight;
    }

    public @Nullable Value get(long id, String key) throws IOException {
        Held held = maps.get(id);
        Value value = held == null ? null : held.entries.get(key);
        if (value != null || table == null) {
            return REMOVED.equals(value) ? null : value;
        }
        byte[] stored = table.get(cellKey(id, key));
        return stored == null ? null : Value.read(new BytesIn(stored));
    }

    /** Goes through a map's entries. */
    public void forEach(long id, BiConsumer<String, Value> action) throws IOException {
        Held held = maps.get(id);
        // An entry leaves the heap only once the table has it, so a copy that is taken first misses none.
        Map<String, Value> onHeap = held == null ? Map.of() : table == null ? held.entries : Map.copyOf(held.entries);
        onHeap.forEach((key, value) -> {
            if (!REMOVED.equals(value)) {
                action.accept(key, value);
            }
        });
        scan(id, cell -> {
            String key = entryKey(cell);
            if (!onHeap.containsKey(key)) {
                action.accept(key, Value.read(new BytesIn(requireNonNull(cell.value()))));
            }
        });
    }

    public void apply(long id, StateType type, Map<String, Value> edits, boolean isNew) {
        Held held = maps.computeIfAbsent(id, unused -> new Held());
        held.stored &= !isNew;
        Map<String, Value> pending = changed.computeIfAbsent(
                        id, unused -> new Changed(id, type, new HashMap<>(), false))
                .entries();
        edits.forEach((key, value) -> {
            boolean removed = REMOVED.equals(value);
            put(held, key, removed && (table == null || !held.stored) ? null : value);
            Value earlier = removed && !held.stored ? pending.remove(key) : pending.put(key, value);
            changedWeight += weigh(key, value) - weigh(key, earlier);
        });
    }

    public void drop(long id) {
        Held held = requireNonNullElseGet(maps.remove(id), Held::new);
        Changed earlier = changed.remove(id);
        Map<String, Value> gone = new HashMap<>(earlier == null ? Map.of() : earlier.entries());
        held.entries.forEach((key, value) -> {
            weight -= weigh(key, value);
            gone.put(key, value);
        });
        if (held.stored) {
            gone.replaceAll((key, value) -> REMOVED);
            changed.put(id, new Changed(id, null, gone, true));
        }
    }

    /** Takes what has changed. */
    public Collection<Changed> cut() {
        Collection<Changed> taken = changed.values();
        taken.forEach(map -> Optional.ofNullable(maps.get(map.id())).ifPresent(held -> held.stored = true));
        changed = new HashMap<>();
        changedWeight = 0;
        return taken;
    }

    /** Any thread may call it, once all earlier cuts are in the table. */
    public void addCells(Changed map, List<Cell> cells) throws IOException {
        map.entries().forEach((key, value) -> {
            BytesOut out = new BytesOut();
            if (!REMOVED.equals(value)) {
                requireNonNull(map.type()).write(out, value);
            }
            cells.add(new Cell(cellKey(map.id(), key), out.size() == 0 ? null : out.toBytes()));
        });
        if (map.dropped()) {
            scan(map.id(), cell -> {
                if (!map.entries().containsKey(entryKey(cell))) {
                    cells.add(new Cell(cell.key(), null));
                }
            });
        }
    }

    /** Lets go of entries that the table now has. */
    public void written(Changed map) {
        Held held = maps.get(map.id());
        if (held != null) {
            Changed later = changed.get(map.id());
            map.entries().keySet().stream()
                    .filter(key -> later == null || !later.entries().containsKey(key))
                    .forEach(key -> put(held, key, null));
            if (later == null) {
                maps.remove(map.id());
            }
        }
    }

    /** Without a table. */
    public void load(Cell cell) {
        long id = mapId(cell);
        Held held = maps.computeIfAbsent(id, unused -> new Held());
        put(held, entryKey(cell), cell.value() == null ? null : Value.read(new BytesIn(cell.value())));
        if (held.entries.isEmpty()) {
            maps.remove(id);
        }
    }

    public static long mapId(Cell cell) {
        return cell.restOfKey().sortable();
    }

    private void put(Held held, String key, @Nullable Value value) {
        Value earlier = value == null ? held.entries.remove(key) : held.entries.put(key, value);
        weight += weigh(key, value) - weigh(key, earlier);
    }

    private void scan(long id, Consumer<Cell> action) throws IOException {
        if (table != null) {
            byte[] prefix = cellKey(id, "");
            table.scan(prefix, prefix, cell -> {
                action.accept(cell);
                return true;
            });
        }
    }

    private static long weigh(String key, @Nullable Value value) {
        return value == null ? 0 : (long) ENTRY_BYTES + key.length() + value.weight();
    }

    private static byte[] cellKey(long id, String key) {
        return Cell.Kind.MAP_ENTRY.key().sortable(id).raw(key.getBytes(UTF_8)).toBytes();
    }

    private static String entryKey(Cell cell) {
        BytesIn in = cell.restOfKey();
        in.sortable();
        return in.restAsText();
    }
}
