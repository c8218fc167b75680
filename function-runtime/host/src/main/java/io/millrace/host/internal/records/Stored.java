package io.millrace.host.internal.records;

import io.millrace.store.Entry;
import java.time.Instant;

/** A value with the version and store time of the record that it was read from. */
public record Stored<T>(T value, String version, Instant modified) {
    public static <T> Stored<T> of(T value, Entry entry) {
        return new Stored<>(value, entry.version(), entry.modified());
    }
}
