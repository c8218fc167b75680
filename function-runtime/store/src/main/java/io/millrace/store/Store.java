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

    /** Some of a folder's records, and what to ask for the next with, unless they were the last. */
    record Page(List<Entry> entries, Optional<String> next) {}

    /**
     * Reads a folder that has no folders in it a page at a time, in order of name. A page may be short, or empty.
     * A store that can hold many dead letters should do better than this default, which lists them all for each page.
     *
     * @param cursor empty for the first page
     */
    default Page page(String folder, String cursor, int most) throws IOException {
        List<Entry> entries = list(folder).stream()
                .filter(entry -> entry.name().compareTo(cursor) > 0)
                .limit(most)
                .toList();
        return new Page(
                entries,
                entries.size() < most
                        ? Optional.empty()
                        : Optional.of(entries.getLast().name()));
    }

    /** Takes some of a folder's records, and says whether to go on. */
    interface Visitor {
        boolean visit(List<Entry> entries) throws IOException;
    }

    /** Goes through such a folder in lots of about this size, each in order of name. The lots may come in any order, if that is quicker. */
    default void scan(String folder, int lot, Visitor visitor) throws IOException {
        for (Optional<String> cursor = Optional.of(""); cursor.isPresent(); ) {
            Page page = page(folder, cursor.get(), lot);
            cursor = visitor.visit(page.entries()) ? page.next() : Optional.empty();
        }
    }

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

    /** What an operator should change about how the store is set up, for {@code millrace doctor} to say. */
    default List<String> advice() throws IOException {
        return List.of();
    }
}
