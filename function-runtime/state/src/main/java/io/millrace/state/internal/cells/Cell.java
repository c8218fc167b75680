package io.millrace.state.internal.cells;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The unit in which all that a partition commits is stored. A key's first byte is its {@link Kind}.
 *
 * @param value null if the cell is deleted
 */
@SuppressWarnings("ArrayRecordComponent")
public record Cell(byte[] key, byte @Nullable [] value) {
    public static final Comparator<Cell> ORDER = (one, other) -> Arrays.compareUnsigned(one.key, other.key);

    /** Their order is part of the stored format. */
    public enum Kind {
        /** The one cell that has the positions. */
        COMMIT,
        OUTPUTS,
        /** The one cell that is about all keys. */
        TOTALS,
        KEY,
        MAP_ENTRY,
        /** Only in a local {@link Table}, to find the keys that have something due. */
        DUE;

        private static final Kind[] ALL = values();

        public BytesOut key() {
            return new BytesOut().oneByte(code());
        }

        @SuppressWarnings("EnumOrdinal")
        int code() {
            return ordinal();
        }
    }

    public Kind kind() {
        return Kind.ALL[key[0]];
    }

    public boolean isState() {
        return kind().compareTo(Kind.TOTALS) >= 0;
    }

    /** Reads the key from after its kind. */
    public BytesIn restOfKey() {
        return new BytesIn(key, 1, key.length);
    }

    public int size() {
        return key.length + (value == null ? 0 : value.length);
    }
}
