package io.millrace.store.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.store.Entry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** One version of a record in a {@link FolderStore}: a line of JSON, then the body. */
record VersionFile(String name, String version, Path path) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    void write(Map<String, String> metadata, byte[] body) throws IOException {
        ObjectNode header = JSON.createObjectNode()
                .put("format", FORMAT)
                .put("modified", Instant.now().toString());
        new TreeMap<>(metadata).forEach(header.putObject("metadata")::put);
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.write(JSON.writeValueAsBytes(header));
        content.write('\n');
        content.write(body);
        Files.write(path, content.toByteArray(), StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
    }

    Entry entry() throws IOException {
        JsonNode header;
        try (InputStream in = Files.newInputStream(path)) {
            header = JSON.readTree(in);
        }
        if (header.path("format").asInt() != FORMAT) {
            throw new IOException(path + " is damaged, or was written by a later version of Millrace");
        }
        Map<String, String> metadata = new HashMap<>();
        header.path("metadata")
                .properties()
                .forEach(field -> metadata.put(field.getKey(), field.getValue().asText()));
        return new Entry(
                name, metadata, version, Instant.parse(header.path("modified").asText()));
    }

    byte[] body() throws IOException {
        byte[] content = Files.readAllBytes(path);
        int lineEnd = 0;
        while (lineEnd < content.length - 1 && content[lineEnd] != '\n') {
            lineEnd++;
        }
        return Arrays.copyOfRange(content, lineEnd + 1, content.length);
    }
}
