package io.millrace.localhub.internal.kafka;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** How a Kafka record becomes an event, and an event a record. */
final class Crossing {
    /** Marks what came by Kafka, whose headers go back as they came. It is true if the value was null. */
    private static final String FROM_KAFKA = "x-millrace-kafka-tombstone";

    /** Properties cannot repeat a name, so a record whose headers do has them all here, as a record with nothing else. */
    private static final String ALL_HEADERS = "x-millrace-kafka-headers";

    private Crossing() {}

    static WireEvent toEvent(Record record, Map<String, Object> moreAnnotations) {
        Map<String, Object> annotations = new LinkedHashMap<>(Map.of(FROM_KAFKA, !record.hasValue()));
        if (record.hasKey()) {
            annotations.put(Wire.KAFKA_KEY, Utils.toArray(record.key()));
        }
        Map<String, byte @Nullable []> properties = new LinkedHashMap<>();
        for (Header header : record.headers()) {
            properties.put(header.key(), header.value());
        }
        if (properties.size() < record.headers().length) {
            annotations.put(
                    ALL_HEADERS,
                    Utils.toArray(MemoryRecords.withRecords(
                                    Compression.NONE, new SimpleRecord(0, (byte[]) null, null, record.headers()))
                            .buffer()));
        }
        annotations.putAll(moreAnnotations);
        return new WireEvent(EventEncoder.annotated(
                annotations, record.hasValue() ? Utils.toArray(record.value()) : new byte[0], properties));
    }

    static SimpleRecord toRecord(WireEvent event) {
        Map<String, @Nullable Object> system = event.systemProperties();
        byte[] key = system.get(Wire.KAFKA_KEY) instanceof byte[] sent ? sent : null;
        List<Header> headers = new ArrayList<>();
        if (system.get(ALL_HEADERS) instanceof byte[] all) {
            MemoryRecords.readableRecords(ByteBuffer.wrap(all))
                    .records()
                    .forEach(record -> headers.addAll(List.of(record.headers())));
        } else if (system.containsKey(FROM_KAFKA)) {
            event.properties()
                    .forEach((name, value) ->
                            headers.add(new RecordHeader(name, value instanceof byte[] bytes ? bytes : null)));
        } else {
            event.encodedProperties().forEach((name, value) -> headers.add(new RecordHeader(name, value)));
            // As in the service, neither kind of key becomes the other.
            event.partitionKey()
                    .ifPresent(partitionKey ->
                            headers.add(new RecordHeader(Wire.PARTITION_KEY, EventEncoder.value(partitionKey))));
        }
        byte[] value = Objects.equals(system.get(FROM_KAFKA), true) ? null : event.bodyOrEncoding();
        return new SimpleRecord(event.enqueuedTime().toEpochMilli(), key, value, headers.toArray(Header[]::new));
    }
}
