package io.millrace.state.internal.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the fields of our binary formats. Numbers take as few bytes as they need, unless they must sort. */
public final class BytesOut {
    private byte[] bytes;
    private int size;

    public BytesOut() {
        this(32);
    }

    public BytesOut(int capacity) {
        bytes = new byte[capacity];
    }

    public BytesOut oneByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    /** Seven bits to a byte, lowest first, with the sign in the lowest bit. */
    public BytesOut number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Eight bytes that sort as the numbers do. */
    public BytesOut sortable(long value) {
        return raw(
                ByteBuffer.allocate(Long.BYTES).putLong(value ^ Long.MIN_VALUE).array());
    }

    /** With its length before it, which is -1 for null. */
    public BytesOut bytes(byte @Nullable [] value) {
        return value == null ? number(-1) : number(value.length).raw(value);
    }

    public BytesOut text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public BytesOut raw(byte[] value) {
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
