package io.millrace.scaler.internal.policy;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * What an operator may say about scaling.
 *
 * @param min if it is not given, an app has no instance at rest, unless it needs one for more than its events
 * @param catchUpTime how soon a backlog should be gone
 * @param idleTime how long the last instance stays after the last event
 */
public record Bounds(OptionalInt min, int max, Duration catchUpTime, Duration idleTime) {
    public static final Bounds DEFAULTS =
            new Bounds(OptionalInt.empty(), 1024, Duration.ofSeconds(30), Duration.ofSeconds(15));

    public Bounds {
        if (min.orElse(0) < 0 || max < Math.max(1, min.orElse(0))) {
            throw new IllegalArgumentException(
                    "millrace.scale.min is %d and millrace.scale.max is %d. Use 0 or more for the first, and at least 1 and no less than that for the second."
                            .formatted(min.orElse(0), max));
        }
        if (catchUpTime.toSeconds() < 1 || idleTime.toSeconds() < 1) {
            throw new IllegalArgumentException(
                    "millrace.scale.catch-up-time and millrace.scale.idle-time must each be at least 1s.");
        }
    }
}
