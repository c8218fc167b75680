package io.millrace.cli.internal.events;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.cli.internal.events.EventFile.BadLine;
import io.millrace.cli.internal.events.EventFile.Item;
import java.io.IOException;
import java.util.Map;

/** The member of a JSON body that is its partition key: a name, or a JSON pointer if it starts with a slash. */
record KeyField(String field) {
    private static final ObjectReader JSON =
            EventFile.JSON.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    String in(Item item) throws IOException {
        JsonNode body;
        try {
            body = JSON.readTree(item.body());
        } catch (JsonProcessingException e) {
            throw new BadLine(
                    item.line(),
                    "is not JSON (%s), so it has no '%s' to be its key.".formatted(EventFile.brief(e), field));
        }
        JsonNode key = field.startsWith("/") ? body.at(field) : body.path(field);
        if (key.isMissingNode()) {
            String members =
                    body.properties().stream().limit(10).map(Map.Entry::getKey).collect(joining(", "));
            throw new BadLine(
                    item.line(),
                    "has no '%s' to be its key. Its members are: %s."
                            .formatted(field, members.isEmpty() ? "none" : members));
        }
        if (!key.isValueNode() || key.isNull() || key.asText().isEmpty()) {
            throw new BadLine(
                    item.line(),
                    "has a '%s' that cannot be a key. It must be a number, or text that is not empty."
                            .formatted(field));
        }
        return key.asText();
    }
}
