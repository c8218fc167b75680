package io.millrace.state.internal.values;

import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import org.jspecify.annotations.Nullable;

/**
 * What is kept under one name or one entry. It never changes.
 *
 * @param content JSON as a {@code byte[]}, a {@link MapRef}, or an object of a type that cannot change
 * @param weight about how many bytes it takes on the heap
 * @param expiresAt a hub time, or {@link #NEVER}
 */
public record Value(Object content, int version, int weight, long expiresAt) {
    public static final long NEVER = Long.MAX_VALUE;

    static final int OVERHEAD = 48;

    /**
     * Stands for a {@link MapState}, whose entries are cells of their own.
     *
     * @param size how many entries it has, of which some may have expired
     * @param firstExpiry no entry expires before this
     */
    public record MapRef(long id, int size, long firstExpiry) {}

    public static Value ofJson(byte[] json, int version, long expiresAt) {
        return new Value(json, version, OVERHEAD + json.length, expiresAt);
    }

    public static Value of(MapRef map) {
        return new Value(map, 0, 2 * OVERHEAD, NEVER);
    }

    /** Reads what {@link StateType#write} wrote. */
    public static Value read(BytesIn in) {
        long version = in.number();
        if (version == 0) {
            return of(new MapRef(in.number(), (int) in.number(), readTime(in)));
        }
        long expiresAt = readTime(in);
        return ofJson(in.bytes(), (int) version, expiresAt);
    }

    /** {@link #NEVER} takes one byte. */
    public static void writeTime(BytesOut out, long time) {
        out.number(time == NEVER ? 0 : time > 0 ? time : time - 1);
    }

    public static long readTime(BytesIn in) {
        long written = in.number();
        return written == 0 ? NEVER : written > 0 ? written : written + 1;
    }

    public @Nullable MapRef map() {
        return content instanceof MapRef map ? map : null;
    }
}
