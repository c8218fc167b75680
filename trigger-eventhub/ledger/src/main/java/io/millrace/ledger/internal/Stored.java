package io.millrace.ledger.internal;

import io.millrace.store.Entry;
import java.time.Instant;

/** A value with the version and store time of the record that it was read from. */
public record Stored<T>(T value, String version, Instant modified) {
    static <T> Stored<T> of(T value, Entry entry) {
        return new Stored<>(value, entry.version(), entry.modified());
    }
}
