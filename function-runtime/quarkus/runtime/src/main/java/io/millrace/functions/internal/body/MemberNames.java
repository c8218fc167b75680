package io.millrace.functions.internal.body;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Matches the names in a body to those in code. The exact name wins; otherwise {@code Sensor_ID} is {@code sensorId}. */
public final class MemberNames {
    private MemberNames() {}

    /** The node at a pointer, or a missing node. */
    public static JsonNode find(JsonNode root, JsonPointer pointer) {
        JsonNode node = root;
        for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
            node = node.isArray() ? node.path(rest.getMatchingIndex()) : member(node, rest.getMatchingProperty());
        }
        return node;
    }

    /** An object's member, or a missing node. */
    public static JsonNode member(JsonNode object, String name) {
        if (object.has(name)) {
            return object.path(name);
        }
        String wanted = loose(name);
        return object.properties().stream()
                .filter(member -> loose(member.getKey()).equals(wanted))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Stops a new parser at the value that these exact names lead to, and says whether there is one. */
    static boolean moveTo(JsonParser parser, JsonPointer pointer) throws IOException {
        parser.nextToken();
        for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
            if (!parser.isExpectedStartObjectToken()) {
                return false;
            }
            for (String name = parser.nextFieldName();
                    !rest.getMatchingProperty().equals(name);
                    name = parser.nextFieldName()) {
                if (name == null) {
                    return false;
                }
                parser.nextToken();
                parser.skipChildren();
            }
            parser.nextToken();
        }
        return true;
    }

    /** Keeps a leading underscore, since Cosmos DB's {@code _ts} is not its document's {@code ts}. */
    static String loose(String name) {
        String words = name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
        return name.startsWith("_") ? "_" + words : words;
    }
}
