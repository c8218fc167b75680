package io.millrace.engine.internal;

import java.util.BitSet;
import java.util.Optional;

/**
 * How far a lane has got.
 *
 * @param finished the end of the finished prefix, unless the lane has yet to add to it
 * @param beyond bit {@code i} is set if the event {@code i + 1} numbers after that prefix is finished too
 */
public record Mark(Optional<Position> finished, BitSet beyond) {
    /** How far beyond the finished prefix calls may run: as many bits as fit in 4 KB of Base64. */
    public static final int WINDOW = 24_576;
}
