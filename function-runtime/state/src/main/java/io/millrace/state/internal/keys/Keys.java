package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.lane.Ledger;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Schedule;
import io.millrace.state.internal.time.Spans;
import io.millrace.state.internal.values.MapEntries;
import io.millrace.state.internal.values.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One partition's keys. It is loaded on one thread at a time; once it has a lane, use it under that lane's monitor. */
public final class Keys {
    private static final int MAX_FORGOTTEN_RUNS = 8;

    /** The limit is shared by threads, and so is told of changes in lots of this size. */
    private static final long LOT = 16 << 10;

    /** What has happened since it was loaded. */
    public record Counts(long timersFired, long windowsClosed, long lateEvents) {}

    final Definition function;
    final String partition;
    final Schedule schedule;
    final KeyFormat format;
    final MapEntries entries;
    final StateMemory memory;
    final List<Arrival.Source> sources;
    final Map<String, Slot> slots = new ConcurrentHashMap<>();
    final Ticks ticks = new Ticks();
    final LongAdder lateEvents = new LongAdder();

    private final @Nullable DiskCache cache;
    private final AtomicLong nextMapId = new AtomicLong();
    private List<Slot> changed = new ArrayList<>();
    private volatile Spans forgotten = Spans.NONE;
    private long keyCount;
    private long entryCount;
    private long weight;
    private long changedWeight;
    private long charged;
    private long timersFired;
    private long windowsClosed;
    private long now = Long.MIN_VALUE;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** With a {@code table}, the heap holds only the keys that are in use. */
    public Keys(
            Definition function,
            String partition,
            KeyFormat.Restorer restorer,
            StateMemory memory,
            @Nullable Table table) {
        this.function = function;
        this.partition = partition;
        this.schedule = new Schedule(function);
        this.format = new KeyFormat(function, restorer);
        this.entries = new MapEntries(table);
        this.memory = memory;
        this.sources = IntStream.range(0, function.inputs().size())
                .mapToObj(index ->
                        Arrival.Source.of(index, function.inputs().get(index).hub()))
                .toList();
        this.cache = table == null ? null : new DiskCache(this, table);
        memory.countPartitions(1);
    }

    /** Finds the key of anything that comes into the lane. */
    public static FunctionPolicy.Key keyOf(Definition function) {
        return new FunctionPolicy.Key(
                event -> ((Arrival) event).source() instanceof Firing firing
                        ? Optional.of(firing.key())
                        : function.inputs()
                                .get(((Arrival) event).from().index())
                                .key()
                                .reader()
                                .apply(event),
                function.inputs().stream().anyMatch(input -> input.key().inBody()));
    }

    /** Takes cells of state that were committed later than all it has. */
    public void load(List<Cell> cells) throws IOException {
        if (closed.get()) {
            throw new IOException("The state is no longer wanted.");
        }
        for (Cell cell : cells) {
            if (cell.kind() == Cell.Kind.TOTALS) {
                adopt(Totals.read(cell));
            } else if (cache == null && cell.kind() == Cell.Kind.KEY) {
                loadKey(KeyFormat.keyOf(cell), cell.value());
            } else if (cache == null) {
                entries.load(cell);
            }
        }
        if (cache != null) {
            cache.load(cells);
        }
        charge();
    }

    public Optional<DiskCache> cache() {
        return Optional.ofNullable(cache);
    }

    public void timeIs(long hubTime) {
        now = Math.max(now, hubTime);
    }

    public Ledger.@Nullable Tick nextTick() {
        Slot due = ticks.take(now);
        return due == null
                ? null
                : new Ledger.Tick(
                        due.key,
                        new Step(
                                Firing.of(partition, due.key, Firing.TICK, "", 0, now),
                                sources.getFirst(),
                                due.key,
                                null,
                                due.fires ? due.due : now,
                                Long.MIN_VALUE,
                                now));
    }

    /** The hub time of the first timer, close or delivery that has no tick in the lane yet. */
    public long firstStep() {
        return Math.min(ticks.firstStep(), cache == null ? Value.NEVER : cache.firstStep());
    }

    /** The same, with cleanups. */
    public long firstDue() {
        return Math.min(
                firstStep(), Math.min(ticks.firstCleanup(), cache == null ? Value.NEVER : cache.firstCleanup()));
    }

    public void apply(Change change) {
        KeyState state = change.finish();
        Slot slot = listed(change.slot);
        change.dropped.forEach(map -> entries.drop(map.id()));
        change.edits.forEach((id, edit) -> entries.apply(id, edit.type(), edit.entries(), edit.isNew()));
        entryCount += change.entriesGained;
        timersFired += change.method == Change.Method.TIMER ? 1 : 0;
        windowsClosed += change.method == Change.Method.CLOSE ? 1 : 0;
        if (!change.forgotten.isEmpty()) {
            forgotten = forgotten.plus(change.forgotten, MAX_FORGOTTEN_RUNS);
        }
        if (change.endsTick) {
            ticks.ended(slot);
        }
        // A key that has nothing but what it inherited is no key yet.
        KeyState kept = state.isEmpty() || (state.isIdle() && state.closedAt == 0) ? KeyState.EMPTY : state;
        if (!change.endsTick || change.cleaned) {
            replace(slot, kept);
        } else if (slot.content == null) {
            reweigh(slot, kept);
        }
        ticks.plan(slot, change.nextDue.orElseGet(() -> schedule.dueAt(kept)), schedule.cleanupAt(kept));
        dropIfEmpty(slot);
        charge();
    }

    public boolean hasChanged() {
        return !changed.isEmpty();
    }

    /** How many times its share of memory has changed since the last cut. */
    public long pressure() {
        return (changedWeight + entries.changedWeight()) / Math.max(1, memory.share());
    }

    /** Whether the heap holds keys that its table could have instead. */
    public boolean isOverfull() {
        return cache != null && weight() > 3 * memory.share();
    }

    public Cut cut() {
        List<Cut.Changed> states = new ArrayList<>(changed.size());
        for (Slot slot : changed) {
            KeyState state = (KeyState) requireNonNull(slot.content);
            if (slot.stored || !state.isEmpty()) {
                states.add(new Cut.Changed(slot, state));
            }
            slot.changed = false;
            slot.stored |= !state.isEmpty();
            dropIfEmpty(slot);
        }
        changed = new ArrayList<>();
        changedWeight = 0;
        return new Cut(this, states, entries.cut(), totals());
    }

    public Totals totals() {
        return new Totals(keyCount, entryCount, nextMapId.get(), forgotten);
    }

    public Counts counts() {
        return new Counts(timersFired, windowsClosed, lateEvents.sum());
    }

    /** What it takes on the heap. */
    public long weight() {
        return weight + entries.weight();
    }

    /** Frees its memory, and has {@code slowly} free its table. */
    public void close(Executor slowly) {
        if (!closed.getAndSet(true)) {
            chargeNow();
            memory.countPartitions(-1);
            cache().ifPresent(table -> slowly.execute(table::delete));
        }
    }

    /** Once its lane is closed and all is committed, leaves everything to its table, as if it had just been loaded. It blocks. */
    public void unload() throws IOException {
        requireNonNull(cache).shrink(true, Runnable::run);
        ticks.laneClosed();
        now = Long.MIN_VALUE;
        timersFired = 0;
        windowsClosed = 0;
        lateEvents.reset();
    }

    /** For a key's call, on any thread. A key that is not on the heap gets a slot that {@link #apply} puts there. */
    Slot slot(String key) {
        Slot slot = slots.get(key);
        return slot == null ? new Slot(key, cache == null ? KeyState.EMPTY : null) : slot;
    }

    /** For a key's call, on any thread. Null if the key holds nothing. */
    @Nullable
    KeyState read(Slot slot) {
        Object content = slot.content;
        content = content == null ? requireNonNull(cache).read(slot) : content;
        KeyState state = content instanceof byte[] cell ? format.read(cell, dropped -> {}) : (KeyState) content;
        return KeyState.EMPTY.equals(state) ? null : state;
    }

    KeyState newKey() {
        Spans inherited = forgotten;
        if (inherited.isEmpty()) {
            return KeyState.EMPTY;
        }
        KeyState state = new KeyState();
        state.closed = inherited;
        return state;
    }

    long newMapId() {
        return nextMapId.getAndIncrement();
    }

    Slot listed(Slot slot) {
        if (slot.listed) {
            return slot;
        }
        Slot other = slots.putIfAbsent(slot.key, slot);
        if (other != null) {
            // The cache has listed the key meanwhile, without reading it.
            other.stored = slot.stored;
            reweigh(other, slot.content);
            return other;
        }
        slot.listed = true;
        reweigh(slot, slot.content);
        if (cache != null) {
            cache.listed(slot);
        }
        return slot;
    }

    void unlist(Slot slot) {
        slots.remove(slot.key);
        ticks.cancel(slot);
        slot.listed = false;
        weight -= slot.weight;
        slot.weight = 0;
    }

    synchronized void chargeNow() {
        long held = closed.get() ? 0 : weight();
        memory.add(held - charged);
        charged = held;
    }

    static Blocked diskFailed(IOException failure) {
        return new Blocked("Its state cannot be read from the local disk.", failure);
    }

    private void replace(Slot slot, KeyState state) {
        boolean existed = slot.content == null ? slot.stored : !KeyState.EMPTY.equals(slot.content);
        keyCount += (state.isEmpty() ? 0 : 1) - (existed ? 1 : 0);
        changedWeight -= slot.changed ? slot.weight : 0;
        reweigh(slot, state);
        slot.used = true;
        if (!slot.changed && (existed || !state.isEmpty())) {
            slot.changed = true;
            changed.add(slot);
        }
        changedWeight += slot.changed ? slot.weight : 0;
    }

    void reweigh(Slot slot, @Nullable Object content) {
        slot.content = content;
        weight -= slot.weight;
        slot.weight = slot.weigh();
        weight += slot.weight;
    }

    /** With a table, a deleted key stays until that has heard. */
    private void dropIfEmpty(Slot slot) {
        if (KeyState.EMPTY.equals(slot.content) && !slot.changed && !slot.ticking && cache == null) {
            unlist(slot);
        }
    }

    private void loadKey(String key, byte @Nullable [] cell) {
        Slot slot = listed(slot(key));
        if (cell == null) {
            unlist(slot);
            return;
        }
        KeyFormat.Times times = KeyFormat.Times.of(cell);
        slot.stored = true;
        reweigh(slot, cell);
        ticks.plan(slot, times.due(), times.cleanup());
    }

    private void adopt(Totals totals) {
        keyCount = totals.keys();
        entryCount = totals.entries();
        nextMapId.set(totals.nextMapId());
        forgotten = totals.forgotten();
    }

    private void charge() {
        if (Math.abs(weight() - charged) >= LOT) {
            chargeNow();
        }
    }
}
