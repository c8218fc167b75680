package io.millrace.test;

import io.millrace.api.Event;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An event for a plain unit test. Start with {@link #of}. */
public record TestEvent<T>(
        T body,
        String partition,
        long sequenceNumber,
        Instant enqueuedTime,
        Optional<String> partitionKey,
        Map<String, @Nullable Object> properties,
        Optional<String> contentType)
        implements Event<T> {

    /** The first event of partition 0, with no key, enqueued at the start of 1970. */
    public static <T> TestEvent<T> of(T body) {
        return new TestEvent<>(body, "0", 0, Instant.EPOCH, Optional.empty(), Map.of(), Optional.empty());
    }

    /** A batch from partition 0, numbered from 0. */
    public static <T> List<Event<T>> batchOf(List<T> bodies) {
        return IntStream.range(0, bodies.size())
                .<Event<T>>mapToObj(number -> of(bodies.get(number)).at("0", number))
                .toList();
    }

    public TestEvent<T> at(String otherPartition, long otherNumber) {
        return new TestEvent<>(body, otherPartition, otherNumber, enqueuedTime, partitionKey, properties, contentType);
    }

    public TestEvent<T> withEnqueuedTime(Instant time) {
        return new TestEvent<>(body, partition, sequenceNumber, time, partitionKey, properties, contentType);
    }

    public TestEvent<T> withKey(String key) {
        return new TestEvent<>(
                body, partition, sequenceNumber, enqueuedTime, Optional.of(key), properties, contentType);
    }

    public TestEvent<T> withProperty(String name, Object value) {
        Map<String, @Nullable Object> more = new LinkedHashMap<>(properties);
        more.put(name, value);
        return new TestEvent<>(body, partition, sequenceNumber, enqueuedTime, partitionKey, more, contentType);
    }

    public TestEvent<T> withContentType(String type) {
        return new TestEvent<>(
                body, partition, sequenceNumber, enqueuedTime, partitionKey, properties, Optional.of(type));
    }

    @Override
    public String id() {
        return "test/" + partition + "/" + sequenceNumber + "/" + enqueuedTime.toEpochMilli();
    }

    @Override
    public String offset() {
        return Long.toString(sequenceNumber);
    }

    @Override
    public Optional<String> messageId() {
        return Optional.empty();
    }

    @Override
    public Map<String, @Nullable Object> systemProperties() {
        return Map.of();
    }
}
