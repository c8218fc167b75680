package io.millrace.api;

import java.util.Optional;

/**
 * One value that is kept for the call's key, or for its window. It is named by its parameter, unless {@link Keep} names it.
 *
 * <p>The value is stored as JSON. What is read is a copy, so a change counts only once it is {@link #set}.
 */
public interface State<T> {
    Optional<T> get();

    default T orElse(T other) {
        return get().orElse(other);
    }

    void set(T value);

    void clear();
}
