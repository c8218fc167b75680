package io.millrace.console.internal.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.amqp.internal.MalformedEventException;
import io.millrace.common.internal.Failures;
import io.millrace.source.internal.HubEvent;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event with all its metadata, as JSON. A body that is not text is given in Base64. */
public final class EventJson {
    private static final ObjectMapper JSON =
            new ObjectMapper().configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private EventJson() {}

    public static ObjectNode of(HubEvent event) {
        ObjectNode json = JSON.createObjectNode()
                .put("partition", event.partition())
                .put("sequenceNumber", event.sequenceNumber())
                .put("offset", event.offset())
                .put("enqueuedTime", event.enqueuedTime().toString())
                .put("partitionKey", event.partitionKey().orElse(null));
        try {
            event.contentType().ifPresent(type -> json.put("contentType", type));
            event.messageId().ifPresent(id -> json.put("messageId", id));
            json.set("properties", tree(event.properties()));
            byte[] body = event.body();
            text(body).ifPresentOrElse(text -> json.put("body", text), () -> json.put("bodyBase64", body));
        } catch (MalformedEventException unreadable) {
            json.put("unreadable", unreadable.getMessage()).put("messageBase64", event.original());
        }
        return json;
    }

    /** The body on one line. */
    public static String line(HubEvent event) {
        try {
            byte[] body = event.body();
            return text(body)
                    .map(Failures::escaped)
                    .orElseGet(() -> "base64:" + Base64.getEncoder().encodeToString(body));
        } catch (MalformedEventException unreadable) {
            return "(" + unreadable.getMessage() + ")";
        }
    }

    private static Optional<String> text(byte[] body) {
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }

    private static JsonNode tree(@Nullable Object value) {
        return switch (value) {
            case null -> JSON.nullNode();
            case Map<?, ?> map -> {
                ObjectNode object = JSON.createObjectNode();
                map.forEach((name, member) -> object.set(String.valueOf(name), tree(member)));
                yield object;
            }
            case List<?> list ->
                JSON.createArrayNode().addAll(list.stream().map(EventJson::tree).toList());
            default ->
                JSON.valueToTree(value instanceof Instant || value instanceof Duration ? value.toString() : value);
        };
    }
}
