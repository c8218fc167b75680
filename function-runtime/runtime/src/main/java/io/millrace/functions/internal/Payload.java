package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/** A value as it is sent or stored: bytes as they are, text as UTF-8, and all else as JSON. */
public record Payload(byte[] bytes, @Nullable String contentType) {
    public static final String JSON = "application/json";

    public static Payload of(Object value, ObjectMapper json) {
        try {
            return switch (value) {
                case Payload ready -> ready;
                case byte[] bytes -> new Payload(bytes, null);
                case String text -> new Payload(text.getBytes(UTF_8), null);
                default -> new Payload(json.writeValueAsBytes(value), JSON);
            };
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("An output cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }
}
