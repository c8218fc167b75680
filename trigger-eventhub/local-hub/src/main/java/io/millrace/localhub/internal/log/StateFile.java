package io.millrace.localhub.internal.log;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** A small record beside a log, as JSON with a format version. It is replaced in one step. I/O errors are {@link UncheckedIOException}s. */
public record StateFile<T>(Path path, Class<T> type) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    public Optional<T> read() {
        try {
            if (!Files.exists(path)) {
                return Optional.empty();
            }
            JsonNode tree = JSON.readTree(path.toFile());
            if (tree.path("format").asInt() != FORMAT) {
                throw new IOException(
                        path
                                + " is damaged, or was written by a later version of Millrace. Use that version, or another folder.");
            }
            return Optional.of(JSON.treeToValue(tree, type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void write(T state) {
        try {
            Files.createDirectories(path.getParent());
            Path draft = path.resolveSibling(path.getFileName() + ".new");
            JSON.writeValue(draft.toFile(), JSON.<ObjectNode>valueToTree(state).put("format", FORMAT));
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
