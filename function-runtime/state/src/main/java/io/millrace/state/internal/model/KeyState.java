package io.millrace.state.internal.model;

import io.millrace.state.internal.time.KeyClock;
import io.millrace.state.internal.time.Spans;
import io.millrace.state.internal.time.Tree;
import io.millrace.state.internal.values.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one key holds. A step changes a {@link #copy}; once that has been applied, nothing changes it again, so that a commit can
 * write it on another thread. The same holds for its arrays, which are replaced and never written to.
 */
public final class KeyState {
    public static final @Nullable Value[] NO_VALUES = {};
    static final long[] NO_TIMERS = {};

    /** A key that holds nothing. */
    public static final KeyState EMPTY = new KeyState();

    /** Null if it goes by the hub's time. */
    public @Nullable KeyClock clock;

    /** By the index of their state. Any that are missing at the end are null. */
    public @Nullable Value[] values = NO_VALUES;

    /** The windows that close by the key's clock. */
    public Tree<Pane> open = Tree.empty();

    /** The windows that opened behind the clock, and so close by the hub's time. */
    public Tree<Pane> behind = Tree.empty();

    public Tree<Waiting> waiting = Tree.empty();

    /** How many events have been held back since none was. */
    public long arrivals;

    /** The windows that have closed. A fixed one is known by the time from its start to the next one's. */
    public Spans closed = Spans.NONE;

    /** The hub time of the latest close. */
    public long closedAt;

    /** In a join, the time of the latest event or timer that was delivered. */
    public long deliveredThrough = Long.MIN_VALUE;

    long[] timers = NO_TIMERS;

    public KeyState copy() {
        KeyState copy = new KeyState();
        copy.clock = clock;
        copy.values = values;
        copy.open = open;
        copy.behind = behind;
        copy.waiting = waiting;
        copy.arrivals = arrivals;
        copy.closed = closed;
        copy.closedAt = closedAt;
        copy.deliveredThrough = deliveredThrough;
        copy.timers = timers;
        return copy;
    }

    /** {@link Value#NEVER} if it is not set. */
    public long timer(int index) {
        return index < timers.length ? timers[index] : Value.NEVER;
    }

    public void setTimer(int index, long time) {
        long[] changed = Arrays.copyOf(timers, Math.max(timers.length, index + 1));
        Arrays.fill(changed, timers.length, changed.length, Value.NEVER);
        changed[index] = time;
        int length = changed.length;
        while (length > 0 && changed[length - 1] == Value.NEVER) {
            length--;
        }
        timers = length == changed.length ? changed : Arrays.copyOf(changed, length);
    }

    public @Nullable Pane pane(long start, long end) {
        Pane pane = open.find(end, start);
        return pane == null ? behind.find(end, start) : pane;
    }

    /** Adds a window, or replaces the one with its start and end. */
    public void put(Pane pane) {
        if (pane.notBefore() == Pane.BY_THE_CLOCK) {
            open = open.with(pane);
            behind = behind.without(pane);
        } else {
            behind = behind.with(pane);
            open = open.without(pane);
        }
    }

    public void remove(Pane pane) {
        open = open.without(pane);
        behind = behind.without(pane);
    }

    public List<Pane> panes() {
        return Stream.concat(open.toList().stream(), behind.toList().stream()).toList();
    }

    /** Of all its maps, in windows or not. */
    public Set<Long> mapIds() {
        return Stream.concat(
                        Stream.<@Nullable Value[]>of(values), panes().stream().map(Pane::values))
                .flatMap(Arrays::stream)
                .flatMap(value -> Stream.ofNullable(value == null ? null : value.map()))
                .map(Value.MapRef::id)
                .collect(Collectors.toSet());
    }

    /** Whether it holds nothing but what it remembers of closed windows. */
    public boolean isIdle() {
        return values.length == 0 && timers.length == 0 && open.isEmpty() && behind.isEmpty() && waiting.isEmpty();
    }

    public boolean isEmpty() {
        return isIdle() && closed.isEmpty();
    }

    /** About how many bytes it takes, without the entries of its maps. */
    public long weight() {
        return 80
                + (clock == null ? 0 : 32)
                + weigh(values)
                + 24L * timers.length
                + open.weight()
                + behind.weight()
                + waiting.weight()
                + 48L * closed.count();
    }

    public static @Nullable Value at(@Nullable Value[] values, int index) {
        return index < values.length ? values[index] : null;
    }

    /** Another array, which does not end in null. */
    public static @Nullable Value[] with(@Nullable Value[] values, int index, @Nullable Value value) {
        @Nullable Value[] changed = Arrays.copyOf(values, Math.max(values.length, index + 1));
        changed[index] = value;
        int length = changed.length;
        while (length > 0 && changed[length - 1] == null) {
            length--;
        }
        return length == changed.length ? changed : Arrays.copyOf(changed, length);
    }

    static long weigh(@Nullable Value[] values) {
        long weight = 0;
        for (Value value : values) {
            weight += value == null ? 0 : value.weight();
        }
        return weight;
    }
}
