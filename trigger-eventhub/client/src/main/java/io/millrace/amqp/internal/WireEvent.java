package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An event, read from its AMQP bytes only as far as it is asked. It never changes, so any thread may read it.
 *
 * <p>Making one reads its sequence number, and notes where its sections are. Any method may throw {@link MalformedEventException}.
 */
public final class WireEvent {
    private static final int ABSENT = -1;
    private static final byte[] SEQUENCE_NUMBER = Wire.SEQUENCE_NUMBER.getBytes(US_ASCII);
    private static final byte[] OFFSET = Wire.OFFSET.getBytes(US_ASCII);
    private static final byte[] ENQUEUED_TIME = Wire.ENQUEUED_TIME.getBytes(US_ASCII);
    private static final byte[] PARTITION_KEY = Wire.PARTITION_KEY.getBytes(US_ASCII);
    private static final byte[] LAST_SEQUENCE_NUMBER = Wire.LAST_SEQUENCE_NUMBER.getBytes(US_ASCII);
    private static final List<String> STANDARD_FIELDS = List.of(
            "message-id",
            "user-id",
            "to",
            "subject",
            "reply-to",
            "correlation-id",
            "content-type",
            "content-encoding",
            "absolute-expiry-time",
            "creation-time",
            "group-id",
            "group-sequence",
            "reply-to-group-id");

    private final byte[] bytes;
    private final long sequenceNumber;
    private final long lastInPartition;
    private int annotationsAt = ABSENT;
    private int contentAt;
    /** These two are 0 if the event is malformed, so that whoever asks for them finds that out. */
    private int propertiesAt;
    /** Where the bytes of the body begin, if it is one data section at the end. */
    private int bodyAt;
    /** Found when it is first asked for. Threads that race for it find the same. */
    private @Nullable Instant enqueuedTime;

    public WireEvent(byte[] bytes) {
        this(bytes, ABSENT);
    }

    private WireEvent(byte[] bytes, long lastInPartition) {
        this.bytes = bytes;
        this.lastInPartition = lastInPartition;
        AmqpReader in = new AmqpReader(bytes, 0);
        while (in.hasMore() && annotationsAt == ABSENT) {
            Section section = in.section();
            if (section == Section.ANNOTATIONS) {
                annotationsAt = in.position();
            } else if (!section.isOfOneHop()) {
                break;
            }
            in.skip();
            contentAt = in.position();
        }
        boolean stamped = annotationsAt != ABSENT && in.moveTo(annotationsAt).findInMap(SEQUENCE_NUMBER);
        sequenceNumber = stamped ? in.longValue() : ABSENT;
        noteSections(in.moveTo(contentAt));
    }

    /** Now, while the bytes are in the processor's cache. They seldom are by the time of the call. */
    private void noteSections(AmqpReader in) {
        try {
            int properties = ABSENT;
            for (; in.hasMore(); in.skip()) {
                Section section = in.section();
                if (section == Section.APPLICATION_PROPERTIES && properties == ABSENT) {
                    properties = in.position();
                } else if (section == Section.DATA) {
                    bodyAt = in.startOfLastBinary();
                    propertiesAt = bodyAt > 0 ? properties : 0;
                    return;
                } else if (section != Section.PROPERTIES) {
                    return;
                }
            }
        } catch (MalformedEventException reportedWhenItIsRead) {
            bodyAt = 0;
        }
    }

    /** Copies an event out of a buffer. What was only about its delivery is left behind, as that can be a third of it. */
    public static WireEvent delivered(byte[] buffer, int from, int to) {
        AmqpReader in = new AmqpReader(buffer, from, to);
        long last = ABSENT;
        int kept = from;
        while (in.hasMore()) {
            Section section = in.section();
            if (!section.isOfOneHop()) {
                break;
            }
            int value = in.position();
            if (section == Section.DELIVERY_ANNOTATIONS && in.findInMap(LAST_SEQUENCE_NUMBER)) {
                last = in.longValue();
            }
            in.moveTo(value).skip();
            kept = in.position();
        }
        return new WireEvent(Arrays.copyOfRange(buffer, kept, to), last);
    }

    public byte[] bytes() {
        return bytes;
    }

    /** -1 until a hub has stamped the event. */
    public long sequenceNumber() {
        return sequenceNumber;
    }

    public String offset() {
        return String.valueOf(stamp(OFFSET).value());
    }

    public Instant enqueuedTime() {
        Instant time = enqueuedTime;
        if (time == null) {
            time = Instant.ofEpochMilli(stamp(ENQUEUED_TIME).longValue());
            enqueuedTime = time;
        }
        return time;
    }

    public Optional<String> partitionKey() {
        AmqpReader in = annotation(PARTITION_KEY);
        Object value = in == null ? null : in.stringOrValue();
        String key = value == null ? "" : text(value);
        return key.isEmpty() ? Optional.empty() : Optional.of(key);
    }

    /** Where the partition ended when the hub sent this, as far as the hub said. */
    public long lastInPartition() {
        return lastInPartition == ABSENT ? sequenceNumber : lastInPartition;
    }

    /** The data sections joined, or an AMQP value that is text or binary. Each call gives a new array. */
    public byte[] body() {
        if (hasPlainBody()) {
            return Arrays.copyOfRange(bytes, bodyAt, bytes.length);
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        bodyParts().forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    /** Whether {@link #body} cannot throw. */
    public boolean hasPlainBody() {
        return bodyAt > 0;
    }

    /** The body's sections one by one, which in a batch are whole events. */
    public List<byte[]> bodyParts() {
        List<byte[]> parts = new ArrayList<>(1);
        for (AmqpReader in = new AmqpReader(bytes, contentAt); in.hasMore(); ) {
            switch (in.section()) {
                case DATA, VALUE, SEQUENCE -> parts.add(asBytes(in.value()));
                default -> in.skip();
            }
        }
        return parts;
    }

    public Map<String, @Nullable Object> properties() {
        return Collections.unmodifiableMap(map(locate(Section.APPLICATION_PROPERTIES)));
    }

    /** One property, without reading the others. */
    public @Nullable Object property(byte[] name) {
        int at = propertiesAt == 0 ? locate(Section.APPLICATION_PROPERTIES) : propertiesAt;
        AmqpReader in = new AmqpReader(bytes, at);
        return at != ABSENT && in.findInMap(name) ? in.value() : null;
    }

    /** The same if it is text. Null if the event is malformed. */
    public @Nullable String textProperty(byte[] name) {
        try {
            return property(name) instanceof String text ? text : null;
        } catch (MalformedEventException reportedByItsCall) {
            return null;
        }
    }

    /** The properties, each value as AMQP encodes it, with its type code. */
    public Map<String, byte[]> encodedProperties() {
        Map<String, byte[]> encoded = new LinkedHashMap<>();
        int at = locate(Section.APPLICATION_PROPERTIES);
        AmqpReader in = new AmqpReader(bytes, at);
        for (int left = at == ABSENT ? 0 : in.enter(); left > 0; left -= 2) {
            String name = String.valueOf(in.value());
            int start = in.position();
            in.skip();
            encoded.put(name, Arrays.copyOfRange(bytes, start, in.position()));
        }
        return encoded;
    }

    /** The body, or for one that is neither bytes nor text, the AMQP sections from the annotations on. */
    public byte[] bodyOrEncoding() {
        try {
            return body();
        } catch (MalformedEventException structured) {
            return Arrays.copyOfRange(bytes, contentAt, bytes.length);
        }
    }

    /** The annotations, and the standard fields under their AMQP names. */
    public Map<String, @Nullable Object> systemProperties() {
        Map<String, @Nullable Object> all = map(annotationsAt);
        STANDARD_FIELDS.forEach(name -> field(name).ifPresent(value -> all.put(name, value)));
        return Collections.unmodifiableMap(all);
    }

    public Optional<String> contentType() {
        return field("content-type").map(WireEvent::text);
    }

    public Optional<String> messageId() {
        return field("message-id").map(WireEvent::text);
    }

    /** Reads every value, to learn now whether the event is malformed. */
    public void validate() {
        for (AmqpReader in = new AmqpReader(bytes, 0); in.hasMore(); ) {
            in.section();
            in.value();
        }
    }

    int annotationsAt() {
        return annotationsAt;
    }

    /** Where the sections after the annotations begin. */
    int contentAt() {
        return contentAt;
    }

    private static byte[] asBytes(@Nullable Object body) {
        return switch (body) {
            case null -> new byte[0];
            case byte[] binary -> binary;
            case String text -> text.getBytes(UTF_8);
            default ->
                throw new MalformedEventException(
                        "The body is an AMQP %s, not bytes or text. Have its sender use a data body."
                                .formatted(
                                        body instanceof Map
                                                ? "map"
                                                : body instanceof List
                                                        ? "list or sequence"
                                                        : "value of type "
                                                                + body.getClass()
                                                                        .getSimpleName()));
        };
    }

    private static String text(Object value) {
        return value instanceof byte[] binary ? new String(binary, UTF_8) : value.toString();
    }

    private Optional<Object> field(String name) {
        int at = locate(Section.PROPERTIES);
        int index = STANDARD_FIELDS.indexOf(name);
        AmqpReader in = new AmqpReader(bytes, at);
        if (at == ABSENT || in.enter() <= index) {
            return Optional.empty();
        }
        for (int i = 0; i < index; i++) {
            in.skip();
        }
        return Optional.ofNullable(in.value());
    }

    private Map<String, @Nullable Object> map(int at) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        AmqpReader in = new AmqpReader(bytes, at);
        for (int left = at == ABSENT ? 0 : in.enter(); left > 0; left -= 2) {
            map.put(String.valueOf(in.value()), in.value());
        }
        return map;
    }

    private int locate(Section wanted) {
        AmqpReader in = new AmqpReader(bytes, contentAt);
        return in.findSection(wanted) ? in.position() : ABSENT;
    }

    private AmqpReader stamp(byte[] key) {
        AmqpReader value = annotation(key);
        if (value == null) {
            throw new MalformedEventException("The event has no " + new String(key, US_ASCII));
        }
        return value;
    }

    /** A reader at an annotation's value. */
    private @Nullable AmqpReader annotation(byte[] key) {
        AmqpReader in = new AmqpReader(bytes, annotationsAt);
        return annotationsAt != ABSENT && in.findInMap(key) ? in : null;
    }
}
