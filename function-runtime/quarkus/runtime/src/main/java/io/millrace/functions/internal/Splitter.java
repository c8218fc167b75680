package io.millrace.functions.internal;

import io.millrace.api.Decoder;
import io.millrace.api.Event;
import java.util.List;

/** A decoder for bodies that hold any number of values. A function that takes one value is called for each. */
public interface Splitter<T> extends Decoder<T> {
    List<T> split(Event<byte[]> event) throws Exception;

    @Override
    default T decode(Event<byte[]> event) throws Exception {
        return split(event).getFirst();
    }
}
