package io.millrace.engine.internal.call;

import java.util.BitSet;
import java.util.Optional;

/**
 * How far a lane has got.
 *
 * @param finished the end of the finished prefix, unless the lane has yet to add to it
 * @param beyond bit {@code i} is set if the event {@code i + 1} numbers after that prefix is finished too
 * @param lettersThrough unfinished events up to this number may have a dead letter, which must go if they succeed; or -1
 */
public record Mark(Optional<Position> finished, BitSet beyond, long lettersThrough) {
    /** How far beyond the finished prefix calls may run: as many bits as fit in 4 KB of Base64. */
    public static final int WINDOW = 24_576;
}
