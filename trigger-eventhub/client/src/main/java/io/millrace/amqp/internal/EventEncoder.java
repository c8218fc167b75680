package io.millrace.amqp.internal;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes events and batches as AMQP messages. */
public final class EventEncoder {
    /** The most that a batch's envelope adds for each event. */
    public static final int BATCH_OVERHEAD = 8;

    private static final int CONTENT_TYPE_FIELD = 6;
    /** The bytes that open a section, and then a map or a list. */
    private static final int SECTION = 3;

    private static final int COMPOUND = 9;
    private static final Set<String> STAMPS = Set.of(Wire.SEQUENCE_NUMBER, Wire.OFFSET, Wire.ENQUEUED_TIME);

    private EventEncoder() {}

    /** Throws {@link IllegalArgumentException} for a key or property that no hub would take. */
    public static byte[] event(
            @Nullable String key, byte[] body, @Nullable String contentType, Map<String, ?> properties) {
        // Exact for the usual event, whose key is ASCII and which has no properties.
        AmqpWriter out = new AmqpWriter(sizeOfKey(key)
                + (contentType == null
                        ? 0
                        : SECTION + COMPOUND + CONTENT_TYPE_FIELD + AmqpWriter.sizeOfBinary(contentType.length()))
                + (properties.isEmpty() ? 0 : 128)
                + SECTION
                + AmqpWriter.sizeOfBinary(body.length));
        writeKey(out, key);
        return content(out, body, contentType, properties);
    }

    /** An event with annotations of any kind, as a hub makes of what came by another protocol. */
    public static byte[] annotated(Map<String, ?> annotations, byte[] body, Map<String, ?> properties) {
        AmqpWriter out = new AmqpWriter(body.length + 128);
        int map = out.section(Section.ANNOTATIONS).openMap();
        annotations.forEach((name, value) -> out.symbol(name).value(value));
        out.close(map, 2 * annotations.size());
        return content(out, body, null, properties);
    }

    private static byte[] content(
            AmqpWriter out, byte[] body, @Nullable String contentType, Map<String, ?> properties) {
        if (contentType != null) {
            int list = out.section(Section.PROPERTIES).openList();
            for (int i = 0; i < CONTENT_TYPE_FIELD; i++) {
                out.value(null);
            }
            out.symbol(contentType).close(list, CONTENT_TYPE_FIELD + 1);
        }
        if (!properties.isEmpty()) {
            int map = out.section(Section.APPLICATION_PROPERTIES).openMap();
            properties.forEach((name, value) -> out.value(name).value(value));
            out.close(map, 2 * properties.size());
        }
        return out.section(Section.DATA).value(body).toBytes();
    }

    /** The same event with more properties, which it must not have yet: a name, its value, another name, and so on. */
    public static byte[] withProperties(byte[] event, String... namesAndValues) {
        AmqpReader in = new AmqpReader(event, 0);
        int start = 0;
        Section section = in.section();
        for (; section == Section.ANNOTATIONS || section == Section.PROPERTIES; section = in.section()) {
            in.skip();
            start = in.position();
        }
        AmqpWriter out = new AmqpWriter(event.length + 192).raw(event, 0, start);
        int map = out.section(Section.APPLICATION_PROPERTIES).openMap();
        int count = 0;
        int rest = start;
        if (section == Section.APPLICATION_PROPERTIES) {
            int at = in.position();
            in.skip();
            rest = in.position();
            count = in.moveTo(at).enter();
            out.raw(event, in.position(), rest);
        }
        for (String text : namesAndValues) {
            out.value(text);
        }
        out.close(map, count + namesAndValues.length);
        return out.raw(event, rest, event.length).toBytes();
    }

    /** The same event with another body. */
    public static byte[] withBody(WireEvent event, byte[] body) {
        AmqpReader in = new AmqpReader(event.bytes(), event.contentAt());
        int kept = event.contentAt();
        while (in.hasMore()
                && Set.of(Section.PROPERTIES, Section.APPLICATION_PROPERTIES).contains(in.section())) {
            in.skip();
            kept = in.position();
        }
        return new AmqpWriter(kept + body.length + 16)
                .raw(event.bytes(), 0, kept)
                .section(Section.DATA)
                .value(body)
                .toBytes();
    }

    /** The envelope for a transfer in {@link Wire#BATCH_FORMAT}. */
    public static byte[] batch(@Nullable String key, List<byte[]> events) {
        int size = sizeOfKey(key);
        for (byte[] event : events) {
            size += SECTION + AmqpWriter.sizeOfBinary(event.length);
        }
        AmqpWriter out = new AmqpWriter(size);
        writeKey(out, key);
        events.forEach(event -> out.section(Section.DATA).value(event));
        return out.toBytes();
    }

    /** An event as a hub stores it: with its position, and all else as it was sent. */
    public static byte[] stamped(
            WireEvent sent, @Nullable String key, long sequenceNumber, long offset, Instant enqueuedTime) {
        byte[] bytes = sent.bytes();
        AmqpWriter out = new AmqpWriter(bytes.length + 160);
        int map = out.section(Section.ANNOTATIONS).openMap();
        out.symbol(Wire.SEQUENCE_NUMBER).value(sequenceNumber);
        out.symbol(Wire.OFFSET).value(Long.toString(offset));
        out.symbol(Wire.ENQUEUED_TIME).value(enqueuedTime);
        int count = 6;
        if (key != null) {
            out.symbol(Wire.PARTITION_KEY).value(key);
            count += 2;
        }
        AmqpReader in = new AmqpReader(bytes, sent.annotationsAt());
        for (int left = sent.annotationsAt() < 0 ? 0 : in.enter(); left > 0; left -= 2) {
            int start = in.position();
            String name = String.valueOf(in.value());
            boolean ours = STAMPS.contains(name) || (key != null && name.equals(Wire.PARTITION_KEY));
            in.skip();
            if (!ours) {
                out.raw(bytes, start, in.position());
                count += 2;
            }
        }
        out.close(map, count);
        return out.raw(bytes, sent.contentAt(), bytes.length).toBytes();
    }

    /** The section that a hub puts before each event for a receiver that asked where the partition ends. */
    public static byte[] runtimeMetrics(PartitionProperties partition, Instant now) {
        AmqpWriter out = new AmqpWriter(192);
        int map = out.section(Section.DELIVERY_ANNOTATIONS).openMap();
        out.symbol(Wire.LAST_SEQUENCE_NUMBER).value(partition.lastSequenceNumber());
        out.symbol(Wire.LAST_OFFSET).value(partition.lastOffset());
        out.symbol(Wire.LAST_ENQUEUED_TIME).value(partition.lastEnqueuedTime());
        out.symbol("runtime_info_retrieval_time_utc").value(now).close(map, 8);
        return out.toBytes();
    }

    /** One value, with its type code. */
    public static byte[] value(Object value) {
        return new AmqpWriter(64).value(value).toBytes();
    }

    public static void checkKey(String key) {
        if (key.length() > Wire.MAX_KEY_LENGTH) {
            throw new IllegalArgumentException(
                    "A partition key of %d characters is over the limit of %d. Use a shorter key, or a hash of it."
                            .formatted(key.length(), Wire.MAX_KEY_LENGTH));
        }
    }

    private static int sizeOfKey(@Nullable String key) {
        return key == null
                ? 0
                : SECTION
                        + COMPOUND
                        + AmqpWriter.sizeOfBinary(Wire.PARTITION_KEY.length())
                        + AmqpWriter.sizeOfBinary(key.length());
    }

    private static void writeKey(AmqpWriter out, @Nullable String key) {
        if (key != null) {
            checkKey(key);
            int map = out.section(Section.ANNOTATIONS).openMap();
            out.symbol(Wire.PARTITION_KEY).value(key).close(map, 2);
        }
    }
}
