package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A cursor over AMQP-encoded values, which skips any value in constant time and decodes into plain Java types. */
final class AmqpReader {
    static final int MAX_DEPTH = 32;

    private static final int DESCRIBED = 0x00;
    private static final int NULL = 0x40;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The 100 ns ticks from the year 1, where .NET counts from, to 1970. */
    private static final long DOTNET_EPOCH = 621_355_968_000_000_000L;

    private final byte[] bytes;
    private final int end;
    private int at;

    AmqpReader(byte[] bytes, int at) {
        this(bytes, at, bytes.length);
    }

    AmqpReader(byte[] bytes, int at, int end) {
        this.bytes = bytes;
        this.end = end;
        this.at = at;
    }

    int position() {
        return at;
    }

    AmqpReader moveTo(int position) {
        at = position;
        return this;
    }

    boolean hasMore() {
        return at < end;
    }

    /** Reads the descriptor that opens a section, and stops at the section's value. */
    Section section() {
        int code = shortDescriptor();
        return code >= 0 ? Section.of(code) : Section.named(longDescriptor());
    }

    /** Stops at the value of the next section of this kind, if there is one. */
    boolean findSection(Section wanted) {
        for (; hasMore(); skip()) {
            if (section() == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Reads the descriptor that opens a frame's body, and stops at its fields. */
    Performative performative() {
        int code = shortDescriptor();
        return code == Performative.TRANSFER.code
                ? Performative.TRANSFER
                : Performative.named(code >= 0 ? Long.valueOf(code) : longDescriptor());
    }

    /** Reads a boolean, of which null is false. */
    boolean isTrue() {
        int code = u8();
        return code == 0x41 || (code == 0x56 && u8() != 0);
    }

    /** Reads the 32 bits of an unsigned int. */
    int uintOr(int ifNull) {
        int code = u8();
        return switch (code) {
            case NULL -> ifNull;
            case 0x43 -> 0;
            case 0x52 -> u8();
            case 0x70 -> (int) signed(4);
            default -> throw unexpected(code, "an unsigned int");
        };
    }

    /** Steps into a map or list, and returns how many values it holds; a map's keys count as values. */
    int enter() {
        int code = u8();
        return switch (code) {
            case NULL, 0x45 -> 0;
            case 0xC0, 0xC1, 0xD0, 0xD1 -> count(code);
            default -> throw unexpected(code, "a map or list");
        };
    }

    /** Steps into a map, and stops at the value of the key that is this symbol or string, if there is one. */
    boolean findInMap(byte[] symbol) {
        for (int left = enter(); left > 0; left -= 2) {
            int code = peek();
            if (code == 0xA1 || code == 0xA3 || code == 0xB1 || code == 0xB3) {
                int length = width(u8());
                int name = advance(length);
                if (length == symbol.length && Arrays.equals(bytes, name, at, symbol, 0, length)) {
                    return true;
                }
            } else {
                skip();
            }
            skip();
        }
        return false;
    }

    void skip() {
        int code = u8();
        // A described value is two values, either of which may be described again.
        for (int left = 1; code == DESCRIBED || left > 1; code = u8()) {
            left += code == DESCRIBED ? 1 : -1;
            advance(code == DESCRIBED ? 0 : width(code));
        }
        advance(width(code));
    }

    /** Reads a long, or a timestamp in milliseconds, without boxing it. */
    long longValue() {
        int code = peek();
        if (code == 0x81 || code == 0x83) {
            at++;
            return signed(8);
        }
        if (value() instanceof Number number) {
            return number.longValue();
        }
        throw unexpected(code, "a number");
    }

    /** Where the bytes of the next value begin, if it is binary and nothing follows it; or else 0. */
    int startOfLastBinary() {
        int code = u8();
        return (code == 0xA0 || code == 0xB0) && width(code) == end - at ? at : 0;
    }

    /** Reads a short string without the general decoder, which is too large to be compiled into its caller. */
    @Nullable
    Object stringOrValue() {
        return peek() == 0xA1 ? text(width(u8())) : value();
    }

    @Nullable
    Object value() {
        return value(u8(), 0);
    }

    /** Reads a descriptor in the one-byte form that all peers use, or gives -1 and reads nothing. */
    private int shortDescriptor() {
        if (end - at < 3 || bytes[at] != DESCRIBED || bytes[at + 1] != 0x53) {
            return -1;
        }
        at += 3;
        return bytes[at - 1] & 0xFF;
    }

    private @Nullable Object longDescriptor() {
        int code = u8();
        if (code != DESCRIBED) {
            throw unexpected(code, "a descriptor");
        }
        return value();
    }

    private @Nullable Object value(int code, int depth) {
        if (depth > MAX_DEPTH) {
            throw new MalformedEventException("The event has values nested deeper than the limit of " + MAX_DEPTH);
        }
        return switch (code) {
            case DESCRIBED -> described(value(u8(), depth + 1), value(u8(), depth + 1));
            case NULL -> null;
            case 0x41, 0x42 -> code == 0x41;
            case 0x56 -> u8() != 0;
            case 0x43, 0x44 -> 0L;
            case 0x50 -> u8();
            case 0x52, 0x53 -> (long) u8();
            case 0x60 -> (int) signed(2) & 0xFFFF;
            case 0x70 -> signed(4) & 0xFFFF_FFFFL;
            case 0x80 -> unsigned(signed(8));
            case 0x51 -> (byte) signed(1);
            case 0x61 -> (short) signed(2);
            case 0x54, 0x71 -> (int) signed(width(code));
            case 0x55, 0x81 -> signed(width(code));
            case 0x72 -> Float.intBitsToFloat((int) signed(4));
            case 0x82 -> Double.longBitsToDouble(signed(8));
            case 0x73 -> new String(take(4), Charset.forName("UTF-32BE"));
            case 0x83 -> Instant.ofEpochMilli(signed(8));
            case 0x98 -> new UUID(signed(8), signed(8));
            // Decimals stay as their IEEE 754 bytes, which Java has no type for.
            case 0xA0, 0xB0, 0x74, 0x84, 0x94 -> take(width(code));
            case 0xA1, 0xB1, 0xA3, 0xB3 -> text(width(code));
            case 0x45 -> List.of();
            case 0xC0, 0xD0 -> list(count(code), depth);
            case 0xC1, 0xD1 -> map(count(code), depth);
            case 0xE0, 0xF0 -> array(code, depth);
            default -> throw unexpected(code, "a value");
        };
    }

    private List<@Nullable Object> list(int count, int depth) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            list.add(value(u8(), depth + 1));
        }
        return list;
    }

    private Map<String, @Nullable Object> map(int count, int depth) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < count; i += 2) {
            map.put(String.valueOf(value(u8(), depth + 1)), value(u8(), depth + 1));
        }
        return map;
    }

    private List<@Nullable Object> array(int arrayCode, int depth) {
        int start = at;
        int count = count(arrayCode);
        int code = u8();
        Object descriptor = null;
        if (code == DESCRIBED) {
            descriptor = value(u8(), depth + 1);
            code = u8();
        }
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            list.add(described(descriptor, value(code, depth + 1)));
        }
        // Some elements take no room, so arrays that overstated their size could each ask for as many as the event has
        // bytes.
        if (count > at - start) {
            throw tooManyElements();
        }
        return list;
    }

    /** Gives .NET's three described types their Java counterparts, and any other its bare value. */
    private static @Nullable Object described(@Nullable Object descriptor, @Nullable Object value) {
        if (value instanceof Long ticks && "com.microsoft:timespan".equals(descriptor)) {
            return ticks(ticks);
        }
        if (value instanceof Long ticks && "com.microsoft:datetime-offset".equals(descriptor)) {
            return Instant.EPOCH.plus(ticks(ticks).minus(ticks(DOTNET_EPOCH)));
        }
        if (value instanceof String text && "com.microsoft:uri".equals(descriptor)) {
            try {
                return new URI(text);
            } catch (URISyntaxException laxerInDotNet) {
                return text;
            }
        }
        return value;
    }

    private static Duration ticks(long ticks) {
        return Duration.ofSeconds(ticks / 10_000_000, ticks % 10_000_000 * 100);
    }

    private static Number unsigned(long value) {
        return value >= 0 ? Long.valueOf(value) : new BigInteger(Long.toUnsignedString(value));
    }

    /** How many bytes of a value follow, which the high half of its code tells; this reads a size if it has one. */
    private int width(int code) {
        return switch (code >> 4) {
            case 0x4 -> 0;
            case 0x5 -> 1;
            case 0x6 -> 2;
            case 0x7 -> 4;
            case 0x8 -> 8;
            case 0x9 -> 16;
            case 0xA, 0xC, 0xE -> u8();
            case 0xB, 0xD, 0xF -> (int) signed(4);
            default -> throw unexpected(code, "a value");
        };
    }

    private int count(int code) {
        int size = width(code);
        int count = width(code);
        // Without this, a few bytes could ask for billions of elements that take no room.
        if (count < 0 || count > size || size > end) {
            throw tooManyElements();
        }
        return count;
    }

    private String text(int length) {
        return new String(bytes, advance(length), length, UTF_8);
    }

    private byte[] take(int length) {
        int start = advance(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    private long signed(int width) {
        int start = advance(width);
        return switch (width) {
            case 8 -> (long) LONGS.get(bytes, start);
            case 4 -> (int) INTS.get(bytes, start);
            case 2 -> bytes[start] << 8 | (bytes[start + 1] & 0xFF);
            default -> bytes[start];
        };
    }

    private int peek() {
        int code = u8();
        at--;
        return code;
    }

    private int u8() {
        if (at >= end) {
            throw truncated();
        }
        return bytes[at++] & 0xFF;
    }

    private int advance(int length) {
        if (length < 0 || length > end - at) {
            throw truncated();
        }
        at += length;
        return at - length;
    }

    private static MalformedEventException tooManyElements() {
        return new MalformedEventException("The event has a list or map with more elements than bytes");
    }

    private static MalformedEventException truncated() {
        return new MalformedEventException("The event ends in the middle of an AMQP value");
    }

    private static MalformedEventException unexpected(int code, String wanted) {
        return new MalformedEventException(
                "The event has the AMQP type code 0x%02x where %s belongs".formatted(code, wanted));
    }
}
