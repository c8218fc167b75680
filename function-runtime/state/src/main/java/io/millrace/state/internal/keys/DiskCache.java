package io.millrace.state.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.values.Value;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a partition's keys in a {@link Table}, and only those in use on the heap.
 *
 * <p>The table gets what has been committed and nothing else. A key that has something due is either on the heap, or in the table's
 * index under that time or an earlier one. The public methods that take a {@code lane} block, and must not overlap.
 */
public final class DiskCache {
    private static final int FETCHED_AT_ONCE = 2048;
    private static final byte[] NOTHING = {};

    /** Runs an action under the lane's monitor. */
    public interface Exclusive {
        void run(Runnable action);
    }

    /** One of the index's two halves: for steps, or for cleanups. */
    private static final class Index {
        final boolean fires;
        final byte[] prefix;

        /** It has no earlier entry. */
        volatile long first = Value.NEVER;

        Index(boolean fires) {
            this.fires = fires;
            this.prefix = Cell.Kind.DUE.key().oneByte(fires ? 1 : 0).toBytes();
        }

        byte[] key(long due, String key) {
            return new BytesOut()
                    .raw(prefix)
                    .sortable(due)
                    .raw(key.getBytes(UTF_8))
                    .toBytes();
        }

        Cell add(long due, String key) {
            first = Math.min(first, due);
            return new Cell(key(due, key), NOTHING);
        }
    }

    private final Keys keys;
    private final Table table;
    private final Index steps = new Index(true);
    private final Index cleanups = new Index(false);

    /** The keys on the heap, in the order in which they are looked at for dropping. */
    private final Queue<Slot> cached = new ArrayDeque<>();

    DiskCache(Keys keys, Table table) {
        this.keys = keys;
        this.table = table;
    }

    /** Whether keys are due by this hub time that are not on the heap. Ask under the lane's monitor. */
    public boolean hasDue(long now) {
        return Math.min(steps.first, cleanups.first) <= now && keys.ticks.inLane() < FETCHED_AT_ONCE;
    }

    /** Puts some of the keys that are due on the heap, where they get their ticks. */
    public void fetchDue(long now, Exclusive lane) throws IOException {
        Index index = steps.first <= now ? steps : cleanups;
        List<Cell> due = new ArrayList<>();
        AtomicLong next = new AtomicLong(Value.NEVER);
        table.scan(index.prefix, index.key(index.first, ""), entry -> {
            long at = afterPrefix(entry).sortable();
            if (at > now || due.size() == FETCHED_AT_ONCE) {
                next.set(at);
                return false;
            }
            return due.add(new Cell(entry.key(), null));
        });
        lane.run(() -> {
            for (Cell entry : due) {
                BytesIn in = afterPrefix(entry);
                long at = in.sortable();
                String key = in.restAsText();
                if (!keys.slots.containsKey(key)) {
                    keys.ticks.plan(keys.listed(new Slot(key, null)), index.fires ? at : Value.NEVER, at);
                }
            }
            index.first = next.get();
        });
        table.write(due);
    }

    /** Gives the table a cut that has been committed. */
    public void write(Cut cut, List<Cell> cells, Exclusive lane) throws IOException {
        table.write(cells.stream().filter(Cell::isState).toList());
        lane.run(() -> cut.maps.forEach(keys.entries::written));
    }

    /** Drops keys from the heap until they take no more than a share of it, or else {@code all}. No cut may be waiting for {@link #write}. */
    public void shrink(boolean all, Exclusive lane) throws IOException {
        List<Cell> index = new ArrayList<>();
        lane.run(() -> {
            for (int left = 2 * cached.size();
                    left > 0 && !cached.isEmpty() && (all || keys.weight() > 2 * keys.memory.share());
                    left--) {
                Slot slot = cached.remove();
                if (slot.changed || (!all && (slot.ticking || slot.used))) {
                    if (!slot.changed && !slot.used && slot.stored) {
                        // Its tick is in the lane, and reads it again.
                        keys.reweigh(slot, null);
                    }
                    slot.used = false;
                    cached.add(slot);
                } else {
                    drop(slot, index);
                }
            }
            keys.chargeNow();
        });
        table.write(index);
    }

    void load(List<Cell> cells) throws IOException {
        List<Cell> all = new ArrayList<>(cells);
        for (Cell cell : cells) {
            if (cell.kind() == Cell.Kind.KEY && cell.value() != null) {
                KeyFormat.Times times = KeyFormat.Times.of(cell.value());
                if (dueOf(times) != Value.NEVER) {
                    all.add(indexOf(times).add(dueOf(times), KeyFormat.keyOf(cell)));
                }
            }
        }
        table.write(all);
    }

    /** For a key's call, on any thread. */
    Object read(Slot slot) {
        try {
            byte[] cell = table.get(KeyFormat.cellKey(slot.key));
            slot.stored = cell != null;
            slot.indexed = cell == null ? null : KeyFormat.Times.of(cell);
            return cell == null ? KeyState.EMPTY : cell;
        } catch (IOException failure) {
            throw Keys.diskFailed(failure);
        }
    }

    void listed(Slot slot) {
        cached.add(slot);
    }

    long firstStep() {
        return steps.first;
    }

    long firstCleanup() {
        return cleanups.first;
    }

    void delete() {
        table.delete();
    }

    private void drop(Slot slot, List<Cell> index) {
        KeyFormat.Times earlier = slot.indexed;
        if (earlier != null && dueOf(earlier) != Value.NEVER) {
            index.add(new Cell(indexOf(earlier).key(dueOf(earlier), slot.key), null));
        }
        if (slot.due != Value.NEVER) {
            index.add((slot.fires ? steps : cleanups).add(slot.due, slot.key));
        }
        keys.unlist(slot);
    }

    private Index indexOf(KeyFormat.Times times) {
        return times.due() == Value.NEVER ? cleanups : steps;
    }

    private static long dueOf(KeyFormat.Times times) {
        return times.due() == Value.NEVER ? times.cleanup() : times.due();
    }

    private static BytesIn afterPrefix(Cell entry) {
        return new BytesIn(entry.key(), 2, entry.key().length);
    }
}
