package io.millrace.appsettings.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads JSON as .NET does, with comments and trailing commas. */
final class JsonFile {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonFile() {}

    /** Its values by their paths, with {@code :} between the names, as .NET's configuration has them. An empty file has none. */
    static Map<String, String> values(Path file) throws IOException {
        try {
            JsonNode root = JSON.readTree(Files.readAllBytes(file));
            if (!root.isObject() && !root.isMissingNode()) {
                throw new IllegalArgumentException(file + " must hold a JSON object.");
            }
            Map<String, String> values = new LinkedHashMap<>();
            root.properties().forEach(member -> flatten(member.getKey(), member.getValue(), values));
            return values;
        } catch (JsonProcessingException mayQuoteAKey) {
            JsonLocation at = requireNonNullElse(mayQuoteAKey.getLocation(), JsonLocation.NA);
            throw new IllegalArgumentException(
                    "%s is not JSON: see line %d, column %d.".formatted(file, at.getLineNr(), at.getColumnNr()));
        }
    }

    private static void flatten(String path, JsonNode node, Map<String, String> into) {
        if (node.isObject()) {
            node.properties().forEach(member -> flatten(path + ":" + member.getKey(), member.getValue(), into));
        } else if (node.isArray()) {
            IntStream.range(0, node.size()).forEach(i -> flatten(path + ":" + i, node.get(i), into));
        } else if (!node.isNull()) {
            into.put(path, node.asText());
        }
    }
}
