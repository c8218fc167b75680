package io.millrace.engine.internal.call;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call as the handler of a function with state sees it.
 *
 * <p>A call takes one step for its key. If something is due before its event, such as a timer, that stands in for the event, which
 * comes again in the next call. So a timer that fails is retried, set aside and given up on by itself, just as an event is.
 */
public interface KeyCall extends Call {
    /** Null if its event has none. */
    @Nullable
    String key();

    /** The lane's ledger gets this if the call succeeds. */
    void attach(Object change);

    /** Makes the call one for this step. It is only for a first attempt, and never for a redrive. */
    void standIn(Incoming step);

    /** The key's earlier events and steps that are set aside. If this call succeeds, they become dead letters. */
    List<Incoming> setAsideBefore();

    /** Says that none of the function's code has run, so that the call's success shows nothing about a failure. */
    void ranNothing();
}
