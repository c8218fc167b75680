package io.millrace.functions.internal;

import java.io.IOException;
import java.util.List;

/** A bean by which the test kit reaches one kind of binding that is not a hub. Its methods block. */
public interface TestHook {
    /** The {@link Binding#kind()} that it serves. */
    String kind();

    /** Forgets what earlier tests have left. The host is stopped meanwhile. */
    void reset() throws IOException;

    /** Gives a trigger of this name some work. */
    default void put(String name, byte[] body) throws IOException {
        throw new UnsupportedOperationException(kind() + " is no trigger");
    }

    /** What the queue or container of this name holds. */
    default List<byte[]> read(String name) throws IOException {
        return List.of();
    }
}
