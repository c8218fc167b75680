package io.millrace.cosmos.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.common.internal.Problem;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One container of documents. Calls block, and may overlap. A failure that waiting may mend is an {@link Unavailable}. */
public interface Container {
    /** The service is busy or out of reach, or the container is missing. */
    final class Unavailable extends IOException implements Problem.Explained {
        Unavailable(String message) {
            super(message);
        }
    }

    /** Creates or replaces documents, side by side, and answers for each. No two may have one {@link #identity}. */
    List<Sink.Answer> upsert(List<ObjectNode> documents) throws IOException;

    /** Equal for two documents if one replaces the other. */
    Object identity(ObjectNode document) throws IOException;

    /** An empty {@code partitionKey} is for a document that has none. */
    Optional<ObjectNode> read(String id, String partitionKey) throws IOException;

    /** An empty query gives all documents, and an empty {@code partitionKey} asks all partitions. */
    List<JsonNode> query(String sql, Map<String, String> parameters, String partitionKey) throws IOException;
}
