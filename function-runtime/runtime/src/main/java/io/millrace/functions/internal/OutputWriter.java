package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes what one call gives to one output. */
record OutputWriter(
        Sink sink, ObjectMapper json, Call call, @Nullable String inheritedKey) implements Output<Object> {
    /** The key that outputs inherit: the one that all of the call's events share, if they do. */
    static @Nullable String sharedKey(List<DecodedEvent<?>> events) {
        Optional<String> first = events.getFirst().partitionKey();
        return events.stream().skip(1).allMatch(event -> event.partitionKey().equals(first))
                ? first.orElse(null)
                : null;
    }

    /** Takes a result in any of its forms. Null, like an empty {@code Optional}, is no output. */
    void addResult(@Nullable Object result) {
        switch (result) {
            case null -> {}
            case Optional<?> optional -> optional.ifPresent(this::add);
            case List<?> list -> list.forEach(this::add);
            default -> add(result);
        }
    }

    @Override
    public void add(Object value) {
        if (requireNonNull(value, "An output cannot be null. Leave it out instead.") instanceof OutputEvent<?> event) {
            emit(event.key().orElse(inheritedKey), event.body(), event.properties());
        } else {
            emit(inheritedKey, value, Map.of());
        }
    }

    @Override
    public void add(OutputEvent<Object> event) {
        add((Object) event);
    }

    private void emit(@Nullable String key, Object body, Map<String, Object> properties) {
        String route = key == null || key.isEmpty() ? null : key;
        call.emit(
                sink,
                route,
                switch (body) {
                    case byte[] bytes -> sink.encode(route, bytes, null, properties);
                    case String text -> sink.encode(route, text.getBytes(UTF_8), null, properties);
                    default -> sink.encode(route, toJson(body), "application/json", properties);
                });
    }

    private byte[] toJson(Object body) {
        try {
            return json.writeValueAsBytes(body);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("An output cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }
}
