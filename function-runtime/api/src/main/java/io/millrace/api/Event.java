package io.millrace.api;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event's body with its position and metadata. */
public interface Event<T> {
    T body();

    /** The key for idempotent writes: the same on a retry, rewind or redrive, and different in a recreated hub. */
    String id();

    String partition();

    /** Rises within a partition. A compacted hub leaves holes. */
    long sequenceNumber();

    /** The service's own name for the position. It is not always a number. */
    String offset();

    Instant enqueuedTime();

    Optional<String> partitionKey();

    Optional<String> contentType();

    Optional<String> messageId();

    /** The sender's properties. Binary values, as Kafka senders write them, are {@code byte[]}. */
    Map<String, @Nullable Object> properties();

    /** The service's annotations, and standard fields such as {@code correlation-id}. */
    Map<String, @Nullable Object> systemProperties();
}
