package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the AMQP values that events are made of. */
final class AmqpWriter {
    private ByteBuffer out;

    AmqpWriter(int expectedSize) {
        out = ByteBuffer.allocate(expectedSize);
    }

    AmqpWriter section(Section section) {
        return descriptor(section.code);
    }

    AmqpWriter descriptor(int code) {
        room(3).put((byte) 0).put((byte) 0x53).put((byte) code);
        return this;
    }

    AmqpWriter uint(int bits) {
        code(0x70, 4).putInt(bits);
        return this;
    }

    /** Opens a map, and returns what {@link #close} needs. */
    int openMap() {
        return code(0xD1, 8).putLong(0).position();
    }

    int openList() {
        return code(0xD0, 8).putLong(0).position();
    }

    /** Ends a map or list of this many values; a map's keys count as values. */
    void close(int start, int count) {
        out.putInt(start - 8, out.position() - start + 4).putInt(start - 4, count);
    }

    AmqpWriter symbol(String symbol) {
        return sized(0xA3, symbol.getBytes(US_ASCII));
    }

    AmqpWriter value(@Nullable Object value) {
        switch (value) {
            case null -> code(0x40, 0);
            case String text -> sized(0xA1, text.getBytes(UTF_8));
            case byte[] binary -> sized(0xA0, binary);
            case Boolean flag -> code(flag ? 0x41 : 0x42, 0);
            case Byte number -> code(0x51, 1).put(number);
            case Short number -> code(0x61, 2).putShort(number);
            case Integer number -> code(0x71, 4).putInt(number);
            case Long number -> code(0x81, 8).putLong(number);
            case Float number -> code(0x72, 4).putFloat(number);
            case Double number -> code(0x82, 8).putDouble(number);
            case Instant time -> code(0x83, 8).putLong(time.toEpochMilli());
            case UUID id -> code(0x98, 16).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
            case Duration span -> described("com.microsoft:timespan").value(span.dividedBy(Duration.ofNanos(100)));
            case URI uri -> described("com.microsoft:uri").value(uri.toString());
            case Character letter -> value(letter.toString());
            case BigInteger number
            when number.signum() >= 0 && number.bitLength() <= Long.SIZE ->
                code(0x80, 8).putLong(number.longValue());
            case List<?> list -> {
                int start = openList();
                list.forEach(this::value);
                close(start, list.size());
            }
            case Map<?, ?> map -> {
                int start = openMap();
                map.forEach((name, member) -> value(name).value(member));
                close(start, 2 * map.size());
            }
            default ->
                throw new IllegalArgumentException(
                        "An event property cannot be a " + value.getClass().getName()
                                + ". Use a String, boxed primitive, byte[], UUID, Instant, Duration or URI.");
        }
        return this;
    }

    /** Copies bytes that are AMQP already. */
    AmqpWriter raw(byte[] bytes, int from, int to) {
        room(to - from).put(bytes, from, to - from);
        return this;
    }

    /** Nothing is copied if the size was foreseen exactly. */
    byte[] toBytes() {
        return out.hasRemaining() ? Arrays.copyOf(out.array(), out.position()) : out.array();
    }

    /** What {@link #value} takes for so many bytes. */
    static int sizeOfBinary(int length) {
        return length + (length < 256 ? 2 : 5);
    }

    private AmqpWriter described(String descriptor) {
        code(0x00, 0);
        return symbol(descriptor);
    }

    private AmqpWriter sized(int shortCode, byte[] bytes) {
        if (bytes.length < 256) {
            code(shortCode, 1).put((byte) bytes.length);
        } else {
            code(shortCode + 0x10, 4).putInt(bytes.length);
        }
        return raw(bytes, 0, bytes.length);
    }

    private ByteBuffer code(int code, int following) {
        return room(1 + following).put((byte) code);
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + bytes))
                    .put(out.flip());
        }
        return out;
    }
}
