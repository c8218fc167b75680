package io.millrace.engine.internal.failure;

import org.jspecify.annotations.Nullable;

/**
 * One event's failures by itself.
 *
 * @param failures all of them
 * @param counted those that used up an attempt
 * @param witnessed those before which some other call had succeeded since the event's last
 * @param waits how often it has been made to wait for a retry
 */
public record Attempts(
        Failure last,
        int failures,
        int counted,
        int witnessed,
        boolean lastWitnessed,
        int waits,
        long firstFailedAt,
        long lastFailedAt) {
    /** {@code before} is null for an event's first failure. */
    public static Attempts after(@Nullable Attempts before, Failure failure, boolean witnessed, long now) {
        Attempts earlier = before == null ? new Attempts(failure, 0, 0, 0, false, 0, now, now) : before;
        int counts = failure.kind() == Failure.Kind.WAIT ? 0 : 1;
        return new Attempts(
                failure,
                earlier.failures + 1,
                earlier.counted + counts,
                earlier.witnessed + (witnessed ? counts : 0),
                witnessed,
                earlier.waits,
                earlier.firstFailedAt,
                now);
    }

    public Attempts waited() {
        return new Attempts(last, failures, counted, witnessed, lastWitnessed, waits + 1, firstFailedAt, lastFailedAt);
    }
}
