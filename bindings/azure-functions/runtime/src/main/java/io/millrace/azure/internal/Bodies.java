package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.Undecodable;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a trigger's argument of its events' bodies. */
final class Bodies implements TriggerParameter {

    interface Reader {
        @Nullable
        Object read(byte[] body);
    }

    private final AppJson json;
    private final Shape shape;
    private final boolean many;
    private final Reader reader;

    Bodies(AppJson json, Type parameter, boolean many, String dataType) {
        this.json = json;
        this.shape = Shape.of(parameter);
        this.many = many;
        Type each = many ? shape.element().orElse(JsonElement.class) : shape.type();
        if (many && shape.element().isEmpty()) {
            reader = body -> dataType.isEmpty() ? asJson(text(body)) : new JsonPrimitive(text(body));
        } else if (many && dataType.isEmpty() && each == String.class) {
            reader =
                    body -> Json.strictly(text(body)).map(JsonElement::toString).orElseGet(() -> text(body));
        } else {
            reader = reader(json, each);
        }
    }

    /** How one body or blob becomes a type. An empty one becomes the type's empty value. */
    static Reader reader(AppJson json, Type type) {
        Shape shape = Shape.of(type);
        if (shape.optional()) {
            Reader inner = reader(json, shape.type());
            return body -> shape.wrap(body.length == 0 ? null : inner.read(body));
        }
        if (type == byte[].class) {
            return body -> body;
        }
        if (type == Byte[].class) {
            return body ->
                    IntStream.range(0, body.length).mapToObj(i -> body[i]).toArray(Byte[]::new);
        }
        if (type == String.class) {
            return Bodies::text;
        }
        Class<?> raw = shape.raw();
        String empty = raw == boolean.class || raw == Boolean.class
                ? "false"
                : raw.isPrimitive() || Number.class.isAssignableFrom(raw)
                        ? "0"
                        : raw.isArray() || Iterable.class.isAssignableFrom(raw) ? "[]" : "{}";
        return body -> json.read(text(body).isBlank() ? empty : text(body), type);
    }

    /** A body that cannot be read is rejected, and left out. */
    @Override
    public Read read(Call call) {
        List<Incoming> events = new ArrayList<>(call.events().size());
        List<@Nullable Object> values = new ArrayList<>(call.events().size());
        for (Incoming event : call.events()) {
            try {
                byte[] body = event.body();
                values.add(!many && shape.optional() && body.length == 0 ? null : reader.read(body));
                events.add(event);
            } catch (RuntimeException unreadable) {
                call.reject(event, new Undecodable(unreadable));
            }
        }
        return new Read(events, events.isEmpty() ? null : shape.wrap(argument(values)));
    }

    private @Nullable Object argument(List<@Nullable Object> values) {
        if (!many) {
            return values.getFirst();
        }
        if (shape.element().isPresent()) {
            return shape.of(values);
        }
        String array = values.stream().map(String::valueOf).collect(joining(",", "[", "]"));
        return shape.type() == String.class ? array : json.read(array, shape.type());
    }

    private static JsonElement asJson(String text) {
        return Json.strictly(text).orElseGet(() -> new JsonPrimitive(text));
    }

    private static String text(byte[] body) {
        return new String(body, UTF_8);
    }
}
