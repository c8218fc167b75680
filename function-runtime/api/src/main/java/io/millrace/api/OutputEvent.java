package io.millrace.api;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An output with a key or properties of its own.
 *
 * @param key the partition key; empty to take the input's
 * @param properties text, numbers, booleans, null, {@code byte[]}, {@code UUID}, {@code Instant}, {@code Duration} or {@code URI}; or any that an event came with
 * @param contentType empty for {@code application/json} if the body is written as JSON, and otherwise for none
 */
public record OutputEvent<T>(
        T body, Optional<String> key, Map<String, @Nullable Object> properties, Optional<String> contentType) {
    public OutputEvent {
        requireNonNull(body, "An output needs a body");
        properties = properties.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }

    public static <T> OutputEvent<T> of(T body) {
        return new OutputEvent<>(body, Optional.empty(), Map.of(), Optional.empty());
    }

    public OutputEvent<T> withKey(String key) {
        return new OutputEvent<>(body, Optional.of(key), properties, contentType);
    }

    public OutputEvent<T> withContentType(String type) {
        return new OutputEvent<>(body, key, properties, Optional.of(type));
    }

    public OutputEvent<T> withProperty(String name, @Nullable Object value) {
        Map<String, @Nullable Object> more = new LinkedHashMap<>(properties);
        more.put(name, value);
        return new OutputEvent<>(body, key, more, contentType);
    }
}
