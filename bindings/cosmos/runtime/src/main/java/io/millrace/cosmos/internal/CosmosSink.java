package io.millrace.cosmos.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Upserts documents to one container, in bulk. The writes of one document take effect in their order. */
public record CosmosSink(String id, Container container, Executor io) implements Sink.Durable<CosmosSink.Document> {
    /** It keeps numbers as they were written. */
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final int MAX_DOCUMENT_SIZE = 2 << 20;
    /** So many bulks may be under way at once. */
    private static final int ROUTES = 4;

    /** A JSON object that has this id. */
    public record Document(String id, byte[] json) {}

    /** Throws {@link Unwritable} for what no container would take. A document with no id gets a random one, as in Azure Functions. */
    public static Document document(byte[] json) {
        if (json.length > MAX_DOCUMENT_SIZE) {
            throw new Unwritable("A document of %d bytes is over Cosmos DB's limit of %d."
                    .formatted(json.length, MAX_DOCUMENT_SIZE));
        }
        ObjectNode tree = tree(json);
        if (!tree.hasNonNull("id")) {
            tree.put("id", UUID.randomUUID().toString());
            return new Document(tree.get("id").asText(), tree.toString().getBytes(UTF_8));
        }
        JsonNode id = tree.get("id");
        if (!id.isTextual() || !isAnId(id.asText())) {
            throw new Unwritable(
                    "A document's id must be a string of 1 to 1,023 characters, with no slash or backslash.");
        }
        return new Document(id.asText(), json);
    }

    /** An id becomes a part of a request's path. */
    public static boolean isAnId(String text) {
        return text.matches("(?!\\.\\.?$)[^/\\\\]{1,1023}");
    }

    @Override
    public byte[] toBytes(Document document) {
        return document.json();
    }

    @Override
    public Document fromBytes(byte[] stored) {
        return document(stored);
    }

    @Override
    public long weigh(Document document) {
        return document.json().length;
    }

    @Override
    public Object route(Document document) {
        return Math.floorMod(document.id().hashCode(), ROUTES);
    }

    @Override
    public int maxItems() {
        return 1000;
    }

    @Override
    public CompletionStage<List<Answer>> write(List<Document> documents) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return upsert(documents.stream()
                                .map(document -> tree(document.json()))
                                .toList());
                    } catch (IOException failure) {
                        return Sink.forAll(documents, new Answer.Failed(failure));
                    }
                },
                io);
    }

    @Override
    public String toString() {
        return id;
    }

    /** A bulk keeps no order, so it gets only the last version of each document, which answers for the others. If that is refused, the one before it goes next. */
    private List<Answer> upsert(List<ObjectNode> documents) throws IOException {
        Map<Object, Deque<Integer>> versions = new LinkedHashMap<>();
        for (int i = 0; i < documents.size(); i++) {
            versions.computeIfAbsent(container.identity(documents.get(i)), unused -> new ArrayDeque<>(1))
                    .add(i);
        }
        Answer[] answers = new Answer[documents.size()];
        for (List<Deque<Integer>> left = List.copyOf(versions.values());
                !left.isEmpty();
                left = left.stream().filter(each -> !each.isEmpty()).toList()) {
            List<Answer> ofTheLast = container.upsert(
                    left.stream().map(each -> documents.get(each.getLast())).toList());
            for (int i = 0; i < left.size(); i++) {
                Answer answer = ofTheLast.get(i);
                do {
                    answers[left.get(i).removeLast()] = answer;
                } while (!left.get(i).isEmpty() && !(answer instanceof Answer.Refused));
            }
        }
        return List.of(answers);
    }

    private static ObjectNode tree(byte[] json) {
        try {
            if (JSON.readTree(json) instanceof ObjectNode object) {
                return object;
            }
        } catch (IOException notJson) {
            // Reported below.
        }
        throw new Unwritable("A document must be a JSON object. Give a record, a map, or the text of one object.");
    }
}
