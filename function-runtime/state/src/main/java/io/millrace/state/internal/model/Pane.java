package io.millrace.state.internal.model;

import io.millrace.state.internal.time.Tree;
import io.millrace.state.internal.values.Value;
import org.jspecify.annotations.Nullable;

/**
 * One open window of one key, with its state.
 *
 * @param notBefore if it opened behind its key's clock, the hub time at which it closes
 * @param values by the index of their state; never changed
 */
@SuppressWarnings("ArrayRecordComponent")
public record Pane(
        long start, long end, long notBefore, @Nullable Value[] values) implements Tree.Item {
    /** The {@code notBefore} of a window that closes by its key's clock. */
    public static final long BY_THE_CLOCK = 0;

    @Override
    public long time() {
        return end;
    }

    @Override
    public long tie() {
        return start;
    }

    @Override
    public long weight() {
        return 40 + KeyState.weigh(values);
    }

    public Pane with(@Nullable Value[] others) {
        return new Pane(start, end, notBefore, others);
    }
}
