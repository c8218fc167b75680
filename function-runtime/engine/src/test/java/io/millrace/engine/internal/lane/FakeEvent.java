package io.millrace.engine.internal.lane;

import io.millrace.engine.internal.call.Incoming;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

record FakeEvent(long sequenceNumber, String key) implements Incoming {
    @Override
    public byte[] original() {
        return new byte[10];
    }

    @Override
    public byte[] body() {
        return original();
    }

    @Override
    public String id() {
        return offset();
    }

    @Override
    public String partition() {
        return "0";
    }

    @Override
    public String offset() {
        return "at " + sequenceNumber;
    }

    @Override
    public Instant enqueuedTime() {
        return Instant.EPOCH;
    }

    @Override
    public Optional<String> partitionKey() {
        return Optional.of(key);
    }

    @Override
    public Optional<String> contentType() {
        return Optional.empty();
    }

    @Override
    public Optional<String> messageId() {
        return Optional.empty();
    }

    @Override
    public Map<String, Object> properties() {
        return Map.of();
    }

    @Override
    public Map<String, Object> systemProperties() {
        return Map.of();
    }
}
