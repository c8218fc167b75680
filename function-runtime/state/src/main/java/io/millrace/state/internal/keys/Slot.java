package io.millrace.state.internal.keys;

import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.values.Value;
import org.jspecify.annotations.Nullable;

/** A key's place on the heap. Only the key's own call reads its content; all else is under the lane's monitor. */
final class Slot {
    static final int NOT_QUEUED = -1;

    /** With its node in the map of keys, and its key's header. */
    private static final int OVERHEAD = 152;

    final String key;

    /** A {@link KeyState}; or its cell, until it is first changed; or null if it must be read from the table. */
    volatile @Nullable Object content;

    long weight;

    /** The hub time at which the key needs a tick: for a step if it {@link #fires}, and otherwise for a cleanup. */
    long due = Value.NEVER;

    boolean fires;

    /** Its place in a {@link DueHeap}, by a time that may be earlier than {@link #due}. */
    int heapIndex = NOT_QUEUED;

    long queuedFor;

    /** Whether a tick for it is in the lane. */
    boolean ticking;

    /** Whether it is in the map of keys. */
    boolean listed;

    /** Whether it has changed since the last cut. */
    boolean changed;

    /** Whether a commit has it, or is about to. */
    boolean stored;

    /** Whether it has been used since the cache last looked for keys to drop. */
    boolean used;

    /** The times under which the table's index may have it. */
    KeyFormat.@Nullable Times indexed;

    Slot(String key, @Nullable Object content) {
        this.key = key;
        this.content = content;
    }

    long weigh() {
        return (long) OVERHEAD
                + key.length()
                + (content instanceof KeyState state
                        ? state.weight()
                        : content instanceof byte[] cell ? cell.length + 16L : 0);
    }
}
