package io.millrace.store;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Named records with conditional writes.
 *
 * <p>Calls may block and may overlap, in one process or many. A condition is tested and its write is made in one atomic
 * step, which is durable on return and visible to every later read. Every write gives the record a version that it never
 * had before, even if nothing else changes.
 *
 * <p>An {@link IOException} from a write means that its outcome is unknown: it may have happened, or may happen yet. So
 * a store must not repeat a write by itself. Run {@code StoreContract} against every implementation.
 */
public interface Store {
    /** Reads a record without its body. */
    Optional<Entry> get(String name) throws IOException;

    Optional<byte[]> body(String name) throws IOException;

    /**
     * Reads, in order of name, every record whose name starts with a prefix that ends in {@code /}. The result is no
     * snapshot, but it holds each record that existed throughout the call.
     */
    List<Entry> list(String prefix) throws IOException;

    /**
     * Makes a record that does not exist yet.
     *
     * @return its version, or empty if it exists
     * @throws IllegalArgumentException if the metadata breaks the rules of {@link Metadata}
     */
    Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException;

    /**
     * Replaces all of a record's metadata, and keeps its body.
     *
     * @param version the version that the record must have, or {@link Entry#ANY_VERSION}
     * @return its new version, or empty if it has another version or does not exist
     */
    Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException;

    /**
     * Removes a record.
     *
     * @param version the version that the record must have, or {@link Entry#ANY_VERSION}
     * @return false if it has another version or does not exist
     */
    boolean delete(String name, String version) throws IOException;
}
