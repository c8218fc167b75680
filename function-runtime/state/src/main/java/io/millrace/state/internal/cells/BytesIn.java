package io.millrace.state.internal.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what {@link BytesOut} wrote. Any method throws {@link Malformed} if the bytes are not as it expects. */
public final class BytesIn {
    public static final class Malformed extends IllegalArgumentException {
        public Malformed(String how) {
            super(how);
        }
    }

    private final byte[] bytes;
    private final int end;
    private int position;

    public BytesIn(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public BytesIn(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public boolean hasMore() {
        return position < end;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[advance(1)];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (value >>> 1) ^ -(value & 1);
            }
        }
        throw new Malformed("a number is too long");
    }

    /** How many of something follow, each of which takes at least a byte. */
    public int count() {
        return checked(number());
    }

    public long sortable() {
        return ByteBuffer.wrap(bytes).getLong(advance(Long.BYTES)) ^ Long.MIN_VALUE;
    }

    public byte @Nullable [] bytesOrNull() {
        long length = number();
        return length == -1 ? null : raw(checked(length));
    }

    public byte[] bytes() {
        return raw(count());
    }

    public String text() {
        return text(count());
    }

    public String restAsText() {
        return text(end - position);
    }

    private String text(int length) {
        return new String(bytes, advance(length), length, UTF_8);
    }

    private byte[] raw(int length) {
        int from = advance(length);
        return Arrays.copyOfRange(bytes, from, position);
    }

    private int advance(int length) {
        position += checked(length);
        return position - length;
    }

    private int checked(long length) {
        if (length < 0 || length > end - position) {
            throw new Malformed("it ends too soon");
        }
        return (int) length;
    }
}
