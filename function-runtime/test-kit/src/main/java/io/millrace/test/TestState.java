package io.millrace.test;

import static java.util.Objects.requireNonNull;

import io.millrace.api.State;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A state that is only a field, for a plain unit test. */
public final class TestState<T> implements State<T> {
    private @Nullable T value;

    public static <T> TestState<T> of(T value) {
        TestState<T> state = new TestState<>();
        state.set(value);
        return state;
    }

    @Override
    public Optional<T> get() {
        return Optional.ofNullable(value);
    }

    @Override
    public void set(T other) {
        value = requireNonNull(other, "State cannot be null. Clear it instead.");
    }

    @Override
    public void clear() {
        value = null;
    }
}
