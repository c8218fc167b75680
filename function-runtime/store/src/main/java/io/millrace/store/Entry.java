package io.millrace.store;

import java.time.Instant;
import java.util.Map;

/**
 * A record as it was read.
 *
 * @param version to be compared for equality only
 * @param modified by the store's clock, to the second or better; compare it only with other times from the same store
 */
public record Entry(String name, Map<String, String> metadata, String version, Instant modified) {
    /** As a condition, matches any record that exists. */
    public static final String ANY_VERSION = "*";

    public Entry {
        metadata = Map.copyOf(metadata);
    }

    public boolean matches(String condition) {
        return condition.equals(ANY_VERSION) || condition.equals(version);
    }
}
