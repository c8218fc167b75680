package io.millrace.capture.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Event;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event as a Capture file keeps it. Its time is to the second, unless the file has the service's own annotation too. */
public record CapturedEvent(
        String hub,
        String partition,
        long sequenceNumber,
        String offset,
        Instant enqueuedTime,
        Map<String, @Nullable Object> systemProperties,
        Map<String, @Nullable Object> properties,
        byte[] body)
        implements Event<byte[]> {

    @Override
    public String id() {
        return hub.toLowerCase(Locale.ROOT) + "/" + partition + "/" + sequenceNumber + "/"
                + enqueuedTime.toEpochMilli();
    }

    @Override
    public Optional<String> partitionKey() {
        return text("x-opt-partition-key");
    }

    @Override
    public Optional<String> contentType() {
        return text("content-type");
    }

    @Override
    public Optional<String> messageId() {
        return text("message-id");
    }

    @Override
    public String toString() {
        return id();
    }

    private Optional<String> text(String name) {
        return Optional.ofNullable(systemProperties.get(name))
                .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString());
    }
}
