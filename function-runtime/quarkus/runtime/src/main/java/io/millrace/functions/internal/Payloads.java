package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.OutputEvent;
import io.millrace.spi.Payload;

/** Makes bytes of outputs. */
public final class Payloads {
    private Payloads() {}

    /** Bytes stay as they are, text becomes UTF-8, and all else JSON. */
    public static Payload of(Object value, ObjectMapper json) {
        try {
            return switch (value) {
                case Payload ready -> ready;
                case OutputEvent<?> event -> {
                    Payload plain = of(event.body(), json);
                    yield event.contentType()
                            .map(type -> new Payload(plain.bytes(), type))
                            .orElse(plain);
                }
                case byte[] bytes -> new Payload(bytes, null);
                case String text -> new Payload(text.getBytes(UTF_8), null);
                default -> new Payload(json.writeValueAsBytes(value), Payload.JSON);
            };
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("An output cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }
}
