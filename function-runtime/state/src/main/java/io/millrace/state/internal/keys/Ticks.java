package io.millrace.state.internal.keys;

import io.millrace.state.internal.values.Value;
import org.jspecify.annotations.Nullable;

/** Knows when each key on the heap needs a tick, and gives out at most one for each at a time. */
final class Ticks {
    /** A million windows may end at once, and need not all be in the lane at once. */
    private static final int MAX_IN_LANE = 4096;

    private final DueHeap steps = new DueHeap();
    private final DueHeap cleanups = new DueHeap();
    private int inLane;

    /** A key with a step to come leaves its cleanup until then. */
    void plan(Slot slot, long stepAt, long cleanupAt) {
        boolean fires = stepAt != Value.NEVER;
        long due = fires ? stepAt : cleanupAt;
        if (fires != slot.fires || due == Value.NEVER) {
            cancel(slot);
        }
        slot.fires = fires;
        slot.due = due;
        if (due != Value.NEVER && !slot.ticking) {
            heapOf(slot).update(slot);
        }
    }

    void cancel(Slot slot) {
        heapOf(slot).remove(slot);
    }

    @Nullable
    Slot take(long now) {
        Slot due = inLane < MAX_IN_LANE ? steps.firstBy(now) : null;
        due = due == null && inLane < MAX_IN_LANE ? cleanups.firstBy(now) : due;
        if (due != null) {
            cancel(due);
            due.ticking = true;
            inLane++;
        }
        return due;
    }

    void ended(Slot slot) {
        slot.ticking = false;
        inLane--;
    }

    void laneClosed() {
        inLane = 0;
    }

    int inLane() {
        return inLane;
    }

    long firstStep() {
        return steps.firstDue();
    }

    long firstCleanup() {
        return cleanups.firstDue();
    }

    private DueHeap heapOf(Slot slot) {
        return slot.fires ? steps : cleanups;
    }
}
