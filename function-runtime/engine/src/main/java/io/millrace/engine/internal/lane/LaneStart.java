package io.millrace.engine.internal.lane;

import java.util.BitSet;

/** Where a lane starts: after an event, with the rest as in {@link Mark}. */
public record LaneStart(long after, BitSet finishedBeyond, long lettersThrough) {
    public static LaneStart after(long sequenceNumber) {
        return new LaneStart(sequenceNumber, new BitSet(), -1);
    }
}
