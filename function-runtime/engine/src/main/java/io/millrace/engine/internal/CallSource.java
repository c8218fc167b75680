package io.millrace.engine.internal;

import org.jspecify.annotations.Nullable;

/** What the dispatcher takes calls from. All but {@link #stopping} is called under the dispatcher's monitor. */
abstract class CallSource {
    /** Whether it stands in the dispatcher's queue. */
    boolean queued;

    /** Gives a call of at most this many events, or null if none can start now. */
    abstract @Nullable Call next(int maxSize, long now);

    abstract void ended(Call call, @Nullable Throwable failure, long now);

    /** Whether {@link #next} might give a call. */
    abstract boolean hasWork();

    abstract boolean stopping();
}
