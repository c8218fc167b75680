package io.millrace.engine.internal.lane;

import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a lane's calls have done until it is committed, for a function whose events take effect once.
 *
 * <p>Its lane finishes an event in the same step in which it tells the ledger, so the two always agree. It must not block.
 */
public interface Ledger {
    /** Something to call for a key behind its waiting events, because time has passed. */
    record Tick(String key, Incoming event) {}

    /** Goes around the function for this lane's calls. */
    Handler around(Handler function);

    void added(List<? extends Incoming> events);

    void succeeded(LaneCall call);

    /** An event that is only {@code onTrial} stays unfinished, and comes here again or succeeds. */
    void deadLetter(Incoming event, Throwable cause, int failures, boolean onTrial);

    /** Whether no call should start until there has been a commit. */
    boolean backedUp();

    @Nullable
    Tick nextTick();
}
