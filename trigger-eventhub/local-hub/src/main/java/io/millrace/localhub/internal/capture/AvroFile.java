package io.millrace.localhub.internal.capture;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.jspecify.annotations.Nullable;

/** One window's file while it is written, in the service's schema. */
final class AvroFile implements Closeable {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("M/d/uuuu h:mm:ss a", Locale.US).withZone(ZoneOffset.UTC);
    private static final Schema SYSTEM_PROPERTIES =
            mapOf(Schema.Type.LONG, Schema.Type.DOUBLE, Schema.Type.STRING, Schema.Type.BYTES);
    private static final Schema PROPERTIES =
            mapOf(Schema.Type.LONG, Schema.Type.DOUBLE, Schema.Type.STRING, Schema.Type.BYTES, Schema.Type.NULL);
    private static final Schema SCHEMA = SchemaBuilder.record("EventData")
            .namespace("Microsoft.ServiceBus.Messaging")
            .fields()
            .requiredLong("SequenceNumber")
            .requiredString("Offset")
            .requiredString("EnqueuedTimeUtc")
            .name("SystemProperties")
            .type(SYSTEM_PROPERTIES)
            .noDefault()
            .name("Properties")
            .type(PROPERTIES)
            .noDefault()
            .name("Body")
            .type()
            .unionOf()
            .nullType()
            .and()
            .bytesType()
            .endUnion()
            .noDefault()
            .endRecord();

    private final DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(SCHEMA));
    private @Nullable WireEvent first;
    private @Nullable WireEvent last;
    private long count;
    private long bytes;

    AvroFile(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        writer.create(SCHEMA, file.toFile());
    }

    void add(WireEvent event) throws IOException {
        Map<String, @Nullable Object> system = new LinkedHashMap<>(event.systemProperties());
        system.keySet().removeAll(List.of(Wire.SEQUENCE_NUMBER, Wire.OFFSET));
        system.values().removeIf(Objects::isNull);
        writer.append(new GenericRecordBuilder(SCHEMA)
                .set("SequenceNumber", event.sequenceNumber())
                .set("Offset", event.offset())
                .set("EnqueuedTimeUtc", TIME.format(event.enqueuedTime()))
                .set("SystemProperties", inUnion(system))
                .set("Properties", inUnion(event.properties()))
                .set("Body", ByteBuffer.wrap(event.bodyOrEncoding()))
                .build());
        first = requireNonNullElse(first, event);
        last = event;
        count++;
        bytes += event.bytes().length;
    }

    /** About its size. */
    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return count == 0;
    }

    ClosedWindow describe(String path) {
        return first == null || last == null
                ? new ClosedWindow(path, 0, -1, -1, 0, 0)
                : new ClosedWindow(
                        path,
                        count,
                        first.sequenceNumber(),
                        last.sequenceNumber(),
                        first.enqueuedTime().toEpochMilli(),
                        last.enqueuedTime().toEpochMilli());
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private static Schema mapOf(Schema.Type... types) {
        return Schema.createMap(
                Schema.createUnion(Stream.of(types).map(Schema::create).toList()));
    }

    private static Map<String, @Nullable Object> inUnion(Map<String, @Nullable Object> properties) {
        Map<String, @Nullable Object> fitting = new LinkedHashMap<>();
        properties.forEach((name, value) -> fitting.put(name, value == null ? null : inUnion(value)));
        return fitting;
    }

    private static Object inUnion(Object value) {
        return switch (value) {
            case Double number -> number;
            case Float number -> number.doubleValue();
            case BigInteger beyondLong -> beyondLong.toString();
            case Number number -> number.longValue();
            case Instant time -> time.toEpochMilli();
            case byte[] binary -> ByteBuffer.wrap(binary);
            default -> value.toString();
        };
    }
}
