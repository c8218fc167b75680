package io.millrace.state.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.PlainEvent;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.time.KeyClock;
import io.millrace.state.internal.time.Spans;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a key's state as a cell, and reads it. States and timers are stored by name, and one that the function lacks is left out. */
public final class KeyFormat {
    /** Makes an event again of the bytes that its hub stored. */
    public interface Restorer {
        Incoming restore(int input, byte[] original);
    }

    /** What a cell says first, so that a key need not be read further until it is used. Both are hub times. */
    public record Times(long due, long cleanup) {
        public static Times of(byte[] cell) {
            return read(new BytesIn(cell));
        }

        private static Times read(BytesIn in) {
            return new Times(Value.readTime(in), Value.readTime(in));
        }
    }

    private final Definition function;
    private final Restorer restorer;

    public KeyFormat(Definition function, Restorer restorer) {
        this.function = function;
        this.restorer = restorer;
    }

    /** For those who call no function, and to whom an event that is held back is only its bytes. */
    public static KeyFormat opaque(Definition function) {
        return new KeyFormat(function, (input, original) -> PlainEvent.of("", original, Instant.EPOCH, Map.of()));
    }

    public static byte[] cellKey(String key) {
        return Cell.Kind.KEY.key().raw(key.getBytes(UTF_8)).toBytes();
    }

    public static String keyOf(Cell cell) {
        return cell.restOfKey().restAsText();
    }

    public byte[] write(KeyState state, Times times) {
        BytesOut out = new BytesOut(128);
        Value.writeTime(out, times.due());
        Value.writeTime(out, times.cleanup());
        List<KeyClock> settings = new ArrayList<>(1);
        for (KeyClock clock = state.clock; clock != null; clock = clock.next()) {
            settings.addFirst(clock);
        }
        out.number(settings.size());
        settings.forEach(setting -> out.number(setting.time()).number(setting.at()));
        write(out, state.values);
        for (int timer = 0; timer < state.timers.length; timer++) {
            if (state.timers[timer] != Value.NEVER) {
                out.text(function.timers().get(timer)).number(state.timers[timer]);
            }
        }
        List<Pane> panes = state.panes();
        out.text("").number(panes.size());
        for (Pane pane : panes) {
            write(out.number(pane.start()).number(pane.end() - pane.start()).number(pane.notBefore()), pane.values());
        }
        List<Waiting> waiting = state.waiting.toList();
        out.number(waiting.size());
        waiting.forEach(held -> out.number(held.time())
                .number(held.notBefore())
                .text(function.inputs().get(held.input()).hub())
                .bytes(held.event().original()));
        state.closed.writeTo(out);
        Value.writeTime(
                out.number(state.closedAt),
                state.deliveredThrough == Long.MIN_VALUE ? Value.NEVER : state.deliveredThrough);
        return out.toBytes();
    }

    /** {@code leftOut} gets each value whose name the function lacks. */
    public KeyState read(byte[] cell, Consumer<Value> leftOut) {
        BytesIn in = new BytesIn(cell);
        Times.read(in);
        KeyState state = new KeyState();
        for (int left = in.count(); left > 0; left--) {
            state.clock = new KeyClock(in.number(), in.number(), state.clock);
        }
        state.values = readValues(in, leftOut);
        for (String name = in.text(); !name.isEmpty(); name = in.text()) {
            long time = in.number();
            if (function.timers().contains(name)) {
                state.setTimer(function.timers().indexOf(name), time);
            }
        }
        for (int left = in.count(); left > 0; left--) {
            long start = in.number();
            state.put(new Pane(start, start + in.number(), in.number(), readValues(in, leftOut)));
        }
        for (int left = in.count(); left > 0; left--) {
            long time = in.number();
            long notBefore = in.number();
            int input = inputOf(in.text());
            state.waiting = state.waiting.with(
                    new Waiting(time, state.arrivals++, notBefore, input, restorer.restore(input, in.bytes())));
        }
        state.closed = Spans.read(in);
        state.closedAt = in.number();
        long delivered = Value.readTime(in);
        state.deliveredThrough = delivered == Value.NEVER ? Long.MIN_VALUE : delivered;
        return state;
    }

    private void write(BytesOut out, @Nullable Value[] values) {
        for (int index = 0; index < values.length; index++) {
            Value value = values[index];
            if (value != null) {
                StateType type = function.states().get(index);
                type.write(out.text(type.name()), value);
            }
        }
        out.text("");
    }

    private @Nullable Value[] readValues(BytesIn in, Consumer<Value> leftOut) {
        @Nullable Value[] values = KeyState.NO_VALUES;
        for (String name = in.text(); !name.isEmpty(); name = in.text()) {
            int index = function.stateIndex(name);
            Value value = Value.read(in);
            if (index < 0) {
                leftOut.accept(value);
            } else {
                values = KeyState.with(values, index, value);
            }
        }
        return values;
    }

    private int inputOf(String hub) {
        return IntStream.range(0, function.inputs().size())
                .filter(input -> function.inputs().get(input).hub().equalsIgnoreCase(hub))
                .findFirst()
                .orElseThrow(() -> new Blocked(
                        "Its key holds back events of the hub '%s', which this build does not read. Roll back until they have been delivered."
                                .formatted(hub),
                        null));
    }
}
