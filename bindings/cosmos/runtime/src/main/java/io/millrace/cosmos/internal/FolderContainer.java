package io.millrace.cosmos.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.spi.Sink;
import io.millrace.store.internal.Folders;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Documents as the files {@code FOLDER/cosmos/DATABASE/CONTAINER/ID.json}, for one machine. It knows no partition keys, and no queries. */
record FolderContainer(Path root, String database, String name) implements Container {
    private static final ObjectMapper JSON = CosmosSink.JSON;
    private static final int LONGEST_NAME = 200;

    @Override
    public List<Sink.Answer> upsert(List<ObjectNode> documents) throws IOException {
        Files.createDirectories(folder());
        for (ObjectNode document : documents) {
            Path draft = Files.write(Files.createTempFile(root, ".draft", ""), JSON.writeValueAsBytes(document));
            Files.move(draft, file(document.path("id").asText()), StandardCopyOption.ATOMIC_MOVE);
        }
        return Sink.forAll(documents, Sink.Answer.WRITTEN);
    }

    @Override
    public Object identity(ObjectNode document) {
        return document.path("id");
    }

    @Override
    public Optional<ObjectNode> read(String id, String partitionKey) throws IOException {
        return Files.exists(file(id)) ? Optional.of((ObjectNode) JSON.readTree(file(id).toFile())) : Optional.empty();
    }

    @Override
    public List<JsonNode> query(String sql, Map<String, String> parameters, String partitionKey) throws IOException {
        if (!sql.isEmpty()) {
            throw new Unavailable(
                    "A folder stands in for Cosmos DB, and runs no query. Set the binding's connection to an account.");
        }
        List<JsonNode> all = new ArrayList<>();
        for (Path file : Folders.files(folder())) {
            all.add(JSON.readTree(file.toFile()));
        }
        return all;
    }

    void clear() throws IOException {
        Folders.delete(folder());
    }

    private Path folder() {
        return root.resolve(plain(database)).resolve(plain(name));
    }

    private Path file(String id) {
        return folder().resolve(plain(id) + ".json");
    }

    /** A name that leads nowhere else, and that a file can have. */
    private static String plain(String text) {
        String name = URLEncoder.encode(text, UTF_8).replaceFirst("^\\.", "%2E");
        return name.length() <= LONGEST_NAME
                ? name
                : UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }
}
