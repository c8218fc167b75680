package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.spi.Payload;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** What a function's output becomes on the wire. */
record Values(AppJson json) {
    Payload one(Object value) {
        return switch (value) {
            case Payload ready -> ready;
            case byte[] bytes -> new Payload(bytes, null);
            case Byte[] boxed -> {
                byte[] bytes = new byte[boxed.length];
                IntStream.range(0, bytes.length).forEach(i -> bytes[i] = boxed[i]);
                yield new Payload(bytes, null);
            }
            case String text -> new Payload(text.getBytes(UTF_8), null);
            case Number number -> one(number.toString());
            default -> new Payload(json.write(value).getBytes(UTF_8), Payload.JSON);
        };
    }

    /** One message for each element of a list, an array, or a text that is a JSON array. */
    List<Payload> messages(Object value) {
        Stream<?> elements = switch (value) {
            case byte[] bytes -> Stream.<Object>of(bytes);
            case Byte[] boxed -> Stream.<Object>of((Object) boxed);
            case Collection<?> collection -> collection.stream();
            case Iterable<?> tree
            when tree.getClass().getSimpleName().equals("JsonArray") -> messages(json.write(tree)).stream();
            case String text
            when text.stripLeading().startsWith("[") ->
                Json.strictly(text)
                        .map(array -> StreamSupport.stream(
                                        array.getAsJsonArray().spliterator(), false)
                                .filter(element -> !element.isJsonNull())
                                .map(element -> element.isJsonPrimitive() ? element.getAsString() : element.toString()))
                        .orElse(Stream.of(text));
            default ->
                value.getClass().isArray()
                        ? IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i))
                        : Stream.of(value);
        };
        return elements.filter(Objects::nonNull).map(this::one).toList();
    }
}
