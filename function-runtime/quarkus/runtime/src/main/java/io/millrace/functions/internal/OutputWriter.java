package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Event;
import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link Output} that a function sees. */
record OutputWriter(Outlet.Writer writer, @Nullable String inheritedKey, FunctionContext function)
        implements Output<Object> {
    /** The key that outputs inherit: the one that all of the call's events share, if they do. */
    static @Nullable String sharedKey(List<Event<?>> events) {
        Optional<String> first = events.getFirst().partitionKey();
        for (int i = 1; i < events.size(); i++) {
            if (!events.get(i).partitionKey().equals(first)) {
                return null;
            }
        }
        return first.orElse(null);
    }

    /** Takes a result in any of its forms. Null, like an empty {@code Optional}, is no output. */
    void finishWith(@Nullable Object result) {
        switch (result) {
            case null -> {}
            case Optional<?> optional -> optional.ifPresent(this::add);
            case List<?> list -> list.forEach(this::add);
            default -> add(result);
        }
        writer.finish();
    }

    @Override
    public void add(Object value) {
        if (requireNonNull(value, "An output cannot be null. Leave it out instead.") instanceof OutputEvent<?> event) {
            String key = event.key().orElse(inheritedKey);
            writer.add(
                    key == null || key.isEmpty() ? null : key,
                    event.contentType().isEmpty() ? event.body() : function.encode(event),
                    event.properties());
        } else {
            writer.add(inheritedKey, value, Map.of());
        }
    }

    @Override
    public void add(OutputEvent<Object> event) {
        add((Object) event);
    }
}
