package io.millrace.scaler.internal.policy;

import java.util.Locale;

/** A number of instances, and why: a cause for programs, and a reason for people. */
public record Decision(int instances, Cause cause, String reason) {
    public enum Cause {
        LOAD,
        /** More instances were tried, and did not help. */
        LIMIT_ELSEWHERE,
        /** Fewer would do, but not yet for long enough. */
        COOLING_DOWN,
        IDLE,
        WAKE,
        STATE,
        BOUND,
        HOLD
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static Decision of(int instances, Cause cause, String format, Object... values) {
        return new Decision(instances, cause, String.format(Locale.ROOT, format, values));
    }
}
