package io.millrace.cosmos.internal;

import com.azure.cosmos.CosmosContainer;
import com.azure.cosmos.CosmosException;
import com.azure.cosmos.models.CosmosBulkOperationResponse;
import com.azure.cosmos.models.CosmosBulkOperations;
import com.azure.cosmos.models.CosmosContainerProperties;
import com.azure.cosmos.models.CosmosItemOperation;
import com.azure.cosmos.models.CosmosQueryRequestOptions;
import com.azure.cosmos.models.PartitionKey;
import com.azure.cosmos.models.PartitionKeyBuilder;
import com.azure.cosmos.models.SqlParameter;
import com.azure.cosmos.models.SqlQuerySpec;
import com.azure.cosmos.models.ThroughputProperties;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Sink;
import io.millrace.spi.Sink.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A container in Cosmos DB, through Microsoft's client. */
final class AzureContainer implements Container {
    /** How to create it if it is missing. A {@code throughput} of 0 leaves that to the database. */
    record Creation(String partitionKey, int throughput) {}

    /** With the paths of its partition key, of which a hierarchical one has several. */
    private record Opened(CosmosContainer client, List<JsonPointer> keyPaths) {}

    private static final int MAX_RESULTS = 100_000;

    private final Account account;
    private final String database;
    private final String name;
    private volatile Optional<Creation> creation = Optional.empty();
    private @Nullable Opened opened;

    AzureContainer(Account account, String database, String name) {
        this.account = account;
        this.database = database;
        this.name = name;
    }

    void createIfMissing(Creation how) {
        creation = Optional.of(how);
    }

    @Override
    public List<Answer> upsert(List<ObjectNode> documents) throws IOException {
        return request(container -> {
            List<CosmosItemOperation> upserts = IntStream.range(0, documents.size())
                    .mapToObj(i -> CosmosBulkOperations.getUpsertItemOperation(
                            documents.get(i), key(container, documents.get(i)), i))
                    .toList();
            List<Answer> answers = new ArrayList<>(Sink.forAll(documents, answer(0)));
            for (CosmosBulkOperationResponse<Object> done : container.client().executeBulkOperations(upserts)) {
                answers.set(
                        done.getOperation().<Integer>getContext(),
                        answer(
                                done.getResponse() == null
                                        ? status(done.getException())
                                        : done.getResponse().getStatusCode()));
            }
            return answers;
        });
    }

    @Override
    public Object identity(ObjectNode document) throws IOException {
        return request(container ->
                List.of(document.path("id"), key(container, document).toString()));
    }

    @Override
    public Optional<ObjectNode> read(String id, String partitionKey) throws IOException {
        return request(container -> {
            try {
                return Optional.of(container
                        .client()
                        .readItem(
                                id,
                                partitionKey.isEmpty() ? PartitionKey.NONE : new PartitionKey(partitionKey),
                                ObjectNode.class)
                        .getItem());
            } catch (CosmosException refused) {
                if (refused.getStatusCode() == 404 && refused.getSubStatusCode() <= 0) {
                    return Optional.empty();
                }
                throw refused;
            }
        });
    }

    @Override
    public List<JsonNode> query(String sql, Map<String, String> parameters, String partitionKey) throws IOException {
        SqlQuerySpec query = new SqlQuerySpec(
                sql.isEmpty() ? "SELECT * FROM c" : sql,
                parameters.entrySet().stream()
                        .map(each -> new SqlParameter(each.getKey(), each.getValue()))
                        .toList());
        CosmosQueryRequestOptions options = new CosmosQueryRequestOptions()
                .setPartitionKey(partitionKey.isEmpty() ? null : new PartitionKey(partitionKey));
        List<JsonNode> found =
                request(container -> container.client().queryItems(query, options, JsonNode.class).stream()
                        .limit(MAX_RESULTS + 1L)
                        .toList());
        if (found.size() > MAX_RESULTS) {
            throw new IOException("A query of %s gives over %d documents. Narrow it.".formatted(this, MAX_RESULTS));
        }
        return found;
    }

    @Override
    public String toString() {
        return "the container " + database + "/" + name;
    }

    /** A unique key that is taken, a document that is too large, and one that is malformed are each that document's fault. */
    private Answer answer(int status) {
        return switch (status) {
            case 200, 201 -> Answer.WRITTEN;
            case 400, 409, 413 ->
                new Answer.Refused(
                        failure(status).getMessage() + " Check the document's id, its size and its unique keys.");
            default -> new Answer.Failed(failure(status));
        };
    }

    /** The SDK's own text is dropped, since it quotes documents and headers. */
    private IOException failure(int status) {
        String fix = switch (status) {
            case 401, 403 ->
                " Check the key in " + account.setting + " or the identity's role, and the account's network rules.";
            case 404 -> " Create the container, or have the binding create it.";
            case 429 -> " Its throughput is used up; raise it if this lasts.";
            default -> "";
        };
        String message = status == 0
                ? "Cannot reach %s. Check %s and the network.".formatted(this, account.setting)
                : "Cosmos DB answered %d for %s.%s".formatted(status, this, fix);
        return status == 400 ? new IOException(message) : new Unavailable(message);
    }

    private <T> T request(Function<Opened, T> request) throws IOException {
        try {
            return request.apply(open());
        } catch (RuntimeException failure) {
            throw failure(status(failure));
        }
    }

    private synchronized Opened open() {
        if (opened == null) {
            creation.ifPresent(this::create);
            CosmosContainer client = account.client().getDatabase(database).getContainer(name);
            opened = new Opened(
                    client,
                    client.read().getProperties().getPartitionKeyDefinition().getPaths().stream()
                            .map(path -> JsonPointer.compile(path.replace("\"", "")))
                            .toList());
        }
        return opened;
    }

    private void create(Creation how) {
        account.client().createDatabaseIfNotExists(database);
        CosmosContainerProperties properties = new CosmosContainerProperties(name, how.partitionKey());
        if (how.throughput() > 0) {
            account.client()
                    .getDatabase(database)
                    .createContainerIfNotExists(
                            properties, ThroughputProperties.createManualThroughput(how.throughput()));
        } else {
            account.client().getDatabase(database).createContainerIfNotExists(properties);
        }
    }

    private static PartitionKey key(Opened container, ObjectNode document) {
        PartitionKeyBuilder key = new PartitionKeyBuilder();
        for (JsonPointer path : container.keyPaths()) {
            JsonNode value = document.at(path);
            if (value.isTextual()) {
                key.add(value.asText());
            } else if (value.isNumber()) {
                key.add(value.asDouble());
            } else if (value.isBoolean()) {
                key.add(value.asBoolean());
            } else if (value.isNull() || container.keyPaths().size() > 1) {
                key.addNullValue();
            } else {
                return PartitionKey.NONE;
            }
        }
        return key.build();
    }

    /** 0 if the service gave no answer. */
    private static int status(@Nullable Throwable failure) {
        return Stream.ofNullable(failure)
                .flatMap(Failures::chain)
                .mapToInt(cause -> cause instanceof CosmosException refused ? refused.getStatusCode() : 0)
                .max()
                .orElse(0);
    }
}
