package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.api.Event;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.functions.internal.body.Timestamps;
import io.millrace.state.internal.model.Definition;
import java.io.IOException;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where an event's key or its time is. */
public record KeyExpression(Place place, String name) {
    public enum Place {
        PARTITION_KEY,
        SYSTEM,
        PROPERTY,
        BODY
    }

    /** What a Kafka producer sends has its key here, and no partition key. */
    private static final String KAFKA_KEY = "x-opt-kafka-key";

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
    FunctionPolicy.Key reader(BodyFormat format, Gzip gzip) {
        Lookup lookup = lookup(format, gzip);
        return new FunctionPolicy.Key(
                event -> {
                    try {
                        return lookup.text(event);
                    } catch (IOException | RuntimeException unreadable) {
                        return Optional.empty();
                    }
                },
                place == Place.BODY);
    }

    Definition.TimeReader timeReader(BodyFormat format, Gzip gzip) {
        Lookup lookup = lookup(format, gzip);
        String where = place.name().toLowerCase(Locale.ROOT) + ":" + name;
        return event -> {
            try {
                return Timestamps.parse(lookup.text(event)
                        .orElseThrow(() -> new IOException("The event has no time at " + where
                                + ". Send one there, or change the trigger's 'time'.")));
            } catch (RuntimeException unreadable) {
                throw new IOException(
                        "The event's time at %s cannot be read. %s".formatted(where, Failures.message(unreadable)));
            }
        };
    }

    interface Lookup {
        Optional<String> text(Event<byte[]> event) throws IOException;
    }

    Lookup lookup(BodyFormat format, Gzip gzip) {
        Function<byte[], Optional<JsonNode>> member = format.member(place == Place.BODY ? name : "");
        return switch (place) {
            case PARTITION_KEY ->
                event -> event.partitionKey()
                        .or(() -> text(event.systemProperties().get(KAFKA_KEY)));
            case SYSTEM -> event -> text(event.systemProperties().get(name));
            case PROPERTY ->
                event -> text(
                        event instanceof Incoming incoming
                                ? incoming.property(name)
                                : event.properties().get(name));
            case BODY ->
                event -> member.apply(gzip.unpack(event.body()))
                        .map(found -> found.isValueNode() ? found.asText() : found.toString());
        };
    }

    private static Optional<String> text(@Nullable Object value) {
        return Optional.ofNullable(value).map(key -> key instanceof byte[] bytes ? text(bytes) : key.toString());
    }

    /** A Kafka key may be any bytes, and different ones must stay different. */
    private static String text(byte[] key) {
        String text = new String(key, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : Base64.getEncoder().encodeToString(key);
    }
}
