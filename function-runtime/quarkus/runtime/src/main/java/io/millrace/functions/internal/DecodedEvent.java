package io.millrace.functions.internal;

import io.millrace.api.Event;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An event with another body.
 *
 * @param part which of a {@link Splitter}'s values the body is, from 0
 */
public record DecodedEvent<T>(Event<?> source, T body, int part) implements Event<T> {
    public DecodedEvent(Event<?> source, T body) {
        this(source, body, 0);
    }

    @Override
    public String id() {
        return source.id();
    }

    @Override
    public String partition() {
        return source.partition();
    }

    @Override
    public long sequenceNumber() {
        return source.sequenceNumber();
    }

    @Override
    public String offset() {
        return source.offset();
    }

    @Override
    public Instant enqueuedTime() {
        return source.enqueuedTime();
    }

    @Override
    public Optional<String> partitionKey() {
        return source.partitionKey();
    }

    @Override
    public Optional<String> contentType() {
        return source.contentType();
    }

    @Override
    public Optional<String> messageId() {
        return source.messageId();
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return source.properties();
    }

    @Override
    public Map<String, @Nullable Object> systemProperties() {
        return source.systemProperties();
    }

    @Override
    public String toString() {
        return id();
    }
}
