package io.millrace.engine.internal.call;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event that is little more than its body. */
public record PlainEvent(
        String partition,
        long sequenceNumber,
        String id,
        byte[] body,
        Instant enqueuedTime,
        Map<String, @Nullable Object> systemProperties)
        implements Incoming {
    /** For a trigger that has no partitions and no numbers. */
    public static PlainEvent of(
            String id, byte[] body, Instant enqueuedTime, Map<String, @Nullable Object> systemProperties) {
        return new PlainEvent("", -1, id, body, enqueuedTime, systemProperties);
    }

    @Override
    public byte[] original() {
        return body;
    }

    @Override
    public String offset() {
        return "";
    }

    @Override
    public Optional<String> partitionKey() {
        return Optional.empty();
    }

    @Override
    public Optional<String> contentType() {
        return Optional.empty();
    }

    @Override
    public Optional<String> messageId() {
        return Optional.of(id);
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return Map.of();
    }

    @Override
    public String toString() {
        return id;
    }
}
