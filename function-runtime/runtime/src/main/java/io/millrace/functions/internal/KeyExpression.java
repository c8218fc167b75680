package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.api.Event;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where {@link Ordering#KEY} finds an event's key. */
public record KeyExpression(Place place, String name) {
    public enum Place {
        PARTITION_KEY,
        SYSTEM,
        PROPERTY,
        BODY
    }

    private static final Pattern FORM = Pattern.compile("(system|property):(.+)|(body):(/.*)");

    public static Optional<KeyExpression> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return text.isEmpty() ? Optional.of(new KeyExpression(Place.PARTITION_KEY, "")) : Optional.empty();
        }
        int group = form.group(1) == null ? 3 : 1;
        return Optional.of(
                new KeyExpression(Place.valueOf(form.group(group).toUpperCase(Locale.ROOT)), form.group(group + 1)));
    }

    /** An event that cannot be read has no key. Its call will find out why, and say so. */
    Function<Event<byte[]>, Optional<String>> reader(ObjectMapper json, Gzip gzip) {
        ObjectReader atPointer =
                place == Place.BODY ? json.readerFor(JsonNode.class).at(name) : json.reader();
        return event -> {
            try {
                return switch (place) {
                    case PARTITION_KEY -> event.partitionKey();
                    case SYSTEM -> text(event.systemProperties().get(name));
                    case PROPERTY -> text(event.properties().get(name));
                    case BODY ->
                        Optional.<JsonNode>ofNullable(atPointer.readValue(gzip.unpack(event.body())))
                                .filter(key -> !key.isNull() && !key.isMissingNode())
                                .map(key -> key.isValueNode() ? key.asText() : key.toString());
                };
            } catch (IOException | RuntimeException unreadable) {
                return Optional.empty();
            }
        };
    }

    private static Optional<String> text(@Nullable Object value) {
        return Optional.ofNullable(value)
                .map(key -> key instanceof byte[] bytes ? new String(bytes, UTF_8) : key.toString());
    }
}
