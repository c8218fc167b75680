package io.millrace.localhub.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The events of one HTTP request. A request that makes no sense throws {@link IllegalArgumentException}. */
record HttpBatch(List<WireEvent> events, @Nullable String key) {
    private static final String BATCH_TYPE = "application/vnd.microsoft.servicebus.json";
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Pattern NOT_A_PROPERTY = Pattern.compile(
            "(?i)accept(-.*)?|authorization|brokerproperties|cache-control|connection|content-.*|cookie|date|expect|host|keep-alive|proxy-.*|te|transfer-encoding|upgrade|user-agent|via|http2-settings");

    static HttpBatch read(MultiMap headers, byte[] body) {
        if (requireNonNullElse(headers.get("Content-Type"), "")
                .toLowerCase(Locale.ROOT)
                .startsWith(BATCH_TYPE)) {
            return ofArray(parse(body, "The batch"));
        }
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        headers.forEach((name, value) -> {
            if (!NOT_A_PROPERTY.matcher(name).matches()) {
                properties.put(name, typed(value));
            }
        });
        // Headers arrive as one character per byte.
        byte[] broker =
                requireNonNullElse(headers.get("BrokerProperties"), "{}").getBytes(ISO_8859_1);
        return new HttpBatch(
                List.of(event(body, headers.get("Content-Type"), properties)),
                keyIn(parse(broker, "The BrokerProperties header")));
    }

    private static HttpBatch ofArray(JsonNode array) {
        if (!array.isArray()) {
            throw new IllegalArgumentException("A batch must be a JSON array of objects, each with a Body.");
        }
        List<WireEvent> events = new ArrayList<>();
        String key = keyIn(member(array.path(0), "BrokerProperties"));
        for (JsonNode element : array) {
            JsonNode body = member(element, "Body");
            if (body.isMissingNode()) {
                throw new IllegalArgumentException("Element " + (events.size() + 1) + " of the batch has no Body.");
            }
            if (!Objects.equals(key, keyIn(member(element, "BrokerProperties")))) {
                throw new IllegalArgumentException(
                        "The events of a batch must share one PartitionKey. Send a batch for each key.");
            }
            Map<String, @Nullable Object> properties = new LinkedHashMap<>();
            member(element, "UserProperties")
                    .properties()
                    .forEach(field -> properties.put(field.getKey(), scalar(field.getValue())));
            events.add(event(
                    text(body).getBytes(UTF_8),
                    member(member(element, "BrokerProperties"), "ContentType").textValue(),
                    properties));
        }
        return new HttpBatch(events, key);
    }

    private static WireEvent event(
            byte[] body, @Nullable String contentType, Map<String, @Nullable Object> properties) {
        return new WireEvent(EventEncoder.event(null, body, contentType, properties));
    }

    private static @Nullable String keyIn(JsonNode brokerProperties) {
        String key = member(brokerProperties, "PartitionKey").asText("");
        return key.isEmpty() ? null : key;
    }

    private static JsonNode member(JsonNode object, String name) {
        return object.properties().stream()
                .filter(field -> field.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(JSON.missingNode());
    }

    private static @Nullable Object typed(String header) {
        try {
            JsonNode value = JSON.readTree(header);
            return value.isNumber() || value.isBoolean() || value.isTextual() ? scalar(value) : header;
        } catch (JsonProcessingException plainText) {
            return header;
        }
    }

    private static @Nullable Object scalar(JsonNode value) {
        if (value.isInt() || value.isLong() || value.isDouble()) {
            return value.numberValue();
        }
        return value.isNull() ? null : value.isBoolean() ? Boolean.valueOf(value.booleanValue()) : text(value);
    }

    private static String text(JsonNode value) {
        return value.isTextual() ? value.textValue() : value.toString();
    }

    private static JsonNode parse(byte[] json, String what) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new IllegalArgumentException(what + " is not valid JSON.", e);
        }
    }
}
