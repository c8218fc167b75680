package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Writes the reference of settings from what the build recorded of each config interface. */
class SettingsReferenceTest {
    private static final String HEAD = """
            # Every setting

            This page is generated from the code. [Settings](settings.md) says how to give them. Those marked *build* are read
            when the app is built, and all others when it starts.

            | Setting | Default | Meaning |
            |---|---|---|
            """;

    @Test
    void theReferenceIsUpToDate() throws IOException {
        Map<String, String> rows = new TreeMap<>();
        for (URL model : Collections.list(
                getClass().getClassLoader().getResources("META-INF/quarkus-config-doc/quarkus-config-model.json"))) {
            if (model.getPath().contains("/io/quarkus/")) {
                continue;
            }
            JsonNode comments = read(model.toString().replace("-model.json", "-javadoc.json"))
                    .get("elements");
            read(model.toString()).findParents("sourceElementName").forEach(item -> add(item, comments, rows));
        }
        Path written =
                Files.writeString(Path.of("target/settings-reference.md"), HEAD + String.join("", rows.values()));

        assertThat(rows)
                .containsKeys(
                        "millrace.connection",
                        "millrace.functions.<name>.retry.delay",
                        "millrace.blob.cache-size",
                        "millrace-azure-functions.exclude");
        assertThat(Path.of(Child.inProject("docs/settings-reference.md")))
                .as("Copy testing/integration/%s there", written)
                .hasSameTextualContentAs(written);
    }

    private static void add(JsonNode item, JsonNode comments, Map<String, String> rows) {
        if (item.has("items")) {
            item.get("items").forEach(inner -> add(inner, comments, rows));
            return;
        }
        String name = item.at("/path/property").asText().replaceAll("\"(\\w+)\"", "<$1>");
        String meaning = comments.path(item.get("sourceType").asText() + "."
                        + item.get("sourceElementName").asText())
                .path("description")
                .asText();
        rows.put(
                name,
                "| `%s`%s | %s | %s |\n"
                        .formatted(
                                name,
                                item.path("phase").asText().equals("BUILD_TIME") ? " *build*" : "",
                                item.has("defaultValue")
                                        ? "`" + item.get("defaultValue").asText() + "`"
                                        : "",
                                meaning.replaceAll("\\s+", " ")
                                        .replaceAll("\\{@code ([^}]*)}", "`$1`")
                                        .strip()));
    }

    private static JsonNode read(String address) throws IOException {
        try (InputStream in = URI.create(address).toURL().openStream()) {
            return Deployment.JSON.readTree(in);
        }
    }
}
