package io.millrace.state.internal.cells;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A copy of a partition's committed cells on local disk. It need not outlast its process. Calls may block, and may overlap. */
public interface Table {
    /** Opens an empty table. {@code millrace-rocksdb} has one, which {@link ServiceLoader} finds. */
    interface Provider {
        /** The folder may be shared with other processes. */
        Table create(Path folder) throws IOException;
    }

    byte @Nullable [] get(byte[] key) throws IOException;

    /** Goes through the cells from a key on, in order, for as long as they start with the prefix and the visitor returns true. */
    void scan(byte[] prefix, byte[] from, Predicate<Cell> visitor) throws IOException;

    void write(List<Cell> cells) throws IOException;

    /** Frees the disk. Later calls throw {@link IOException}. */
    void delete();
}
