package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNull;

import io.millrace.api.State;
import io.millrace.api.Timers;
import io.millrace.api.Window;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Pane;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one call of a method sees: its key's state, and one window's if it has a window. It is not for two threads at once. */
public final class Scope implements Timers {
    private static final Instant EARLIEST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    final Change change;

    @Nullable
    Pane pane;

    Scope(Change change, @Nullable Pane pane) {
        this.change = change;
        this.pane = pane;
    }

    /** A {@link State} or a {@link MapState}. */
    public Object state(int index) {
        return type(index).isMap() ? new StoredMap(this, index) : new Single(this, index);
    }

    public Window window() {
        return new Window(
                change.slot.key, Instant.ofEpochMilli(requireNonNull(pane).start()), Instant.ofEpochMilli(pane.end()));
    }

    public io.millrace.api.Timer timer() {
        return new io.millrace.api.Timer(change.slot.key, Instant.ofEpochMilli(change.time));
    }

    @Override
    public void set(String name, Duration delay) {
        at(name, Instant.ofEpochMilli(change.time).plus(delay));
    }

    @Override
    public void at(String name, Instant time) {
        if (!isInRange(time)) {
            throw new IllegalArgumentException(
                    "The timer '%s' cannot be set for %s. Cancel it, or use a year up to 9999.".formatted(name, time));
        }
        if (change.method == Change.Method.TIMER && time.toEpochMilli() <= change.time) {
            throw new IllegalArgumentException(
                    "A timer's method must set '%s' for a later time than its own, or it could fire for ever."
                            .formatted(name));
        }
        setTimer(name, time.toEpochMilli());
    }

    @Override
    public void cancel(String name) {
        setTimer(name, Value.NEVER);
    }

    static boolean isInRange(Instant time) {
        return !time.isBefore(EARLIEST) && !time.isAfter(LATEST);
    }

    StateType type(int index) {
        return change.keys.function.states().get(index);
    }

    /** Null if it has expired. */
    @Nullable
    Value read(int index) {
        refuseIfEnded();
        Value value = KeyState.at(
                type(index).declared().windowed() ? requireNonNull(pane).values() : change.draft.values, index);
        return value == null || value.expiresAt() <= change.now ? null : value;
    }

    void write(int index, @Nullable Value value) {
        refuseIfEnded();
        if (type(index).declared().windowed()) {
            pane = requireNonNull(pane).with(KeyState.with(pane.values(), index, value));
        } else {
            change.draft.values = KeyState.with(change.draft.values, index, value);
        }
    }

    private void setTimer(String name, long time) {
        refuseIfEnded();
        int timer = change.keys.function.timers().indexOf(name);
        if (timer < 0) {
            throw new IllegalArgumentException("No method has @OnTimer(\"%s\"). The timers are: %s."
                    .formatted(name, String.join(", ", change.keys.function.timers())));
        }
        change.draft.setTimer(timer, time);
    }

    private void refuseIfEnded() {
        if (change.applied) {
            throw new IllegalStateException(
                    "State and timers belong to one call. Do not keep them in a field, or use them after it.");
        }
    }

    private record Single(Scope scope, int index) implements State<Object> {
        @Override
        public Optional<Object> get() {
            Value value = scope.read(index);
            return value == null
                    ? Optional.empty()
                    : Optional.of(scope.type(index).open(value));
        }

        @Override
        public void set(Object value) {
            scope.write(index, scope.type(index).hold("", value, scope.change.now));
        }

        @Override
        public void clear() {
            scope.write(index, null);
        }
    }
}
