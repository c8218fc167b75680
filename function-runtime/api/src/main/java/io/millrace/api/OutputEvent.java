package io.millrace.api;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * An output with a key or properties of its own.
 *
 * @param key the partition key; empty to take the input's
 * @param properties text, numbers, booleans, {@code byte[]}, {@code UUID}, {@code Instant}, {@code Duration} or {@code URI}
 */
public record OutputEvent<T>(T body, Optional<String> key, Map<String, Object> properties) {
    public OutputEvent {
        requireNonNull(body, "An output needs a body");
        properties = Map.copyOf(properties);
    }

    public static <T> OutputEvent<T> of(T body) {
        return new OutputEvent<>(body, Optional.empty(), Map.of());
    }

    public OutputEvent<T> withKey(String key) {
        return new OutputEvent<>(body, Optional.of(key), properties);
    }

    public OutputEvent<T> withProperty(String name, Object value) {
        Map<String, Object> more = new HashMap<>(properties);
        more.put(name, value);
        return new OutputEvent<>(body, key, more);
    }
}
