package io.millrace.spi;

/** The outputs of one call. */
public interface Outputs {
    /** Adds an item, to be written if the call succeeds. */
    <T> void emit(Sink<T> sink, T item);
}
