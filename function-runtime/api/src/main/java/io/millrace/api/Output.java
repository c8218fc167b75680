package io.millrace.api;

/** A further output of a function. Declare it as a parameter with an output annotation. */
public interface Output<T> {
    /** Adds a value, which is written if the call succeeds. */
    void add(T value);

    /** Adds a value with a key or properties of its own. */
    void add(OutputEvent<T> event);
}
