package io.millrace.engine.internal;

import io.millrace.engine.internal.lane.LaneCall;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a lane's calls are worth running side by side.
 *
 * <p>For calls of a few microseconds, further workers only contend for the lane. So while calls are quick, one worker makes them
 * all. Another takes its place if it is held up in a long one.
 */
@SuppressWarnings("ReferenceEquality")
final class Overlap {
    static final Duration LOOK_INTERVAL = Duration.ofMillis(5);

    private static final long QUICK = Duration.ofNanos(50_000).toNanos();

    /** One pause of the JVM must not make calls seem slow for long. */
    private static final long LONGEST_COUNTED = LOOK_INTERVAL.toNanos();

    private long typical = LONGEST_COUNTED;

    /** The running call of the worker that goes on while calls are quick. */
    private @Nullable LaneCall leader;

    void ended(LaneCall call, long now) {
        typical += (Math.min(now - call.startedAt(), LONGEST_COUNTED) - typical) / 32;
        leader = leader == call ? null : leader;
    }

    void started(LaneCall call) {
        leader = leader == null ? call : leader;
    }

    boolean allowsAnother() {
        return leader == null || typical >= QUICK;
    }

    void look(long now) {
        if (leader != null && now - leader.startedAt() >= LOOK_INTERVAL.toNanos()) {
            // The calls behind it have had no chance to show how long they take.
            typical = LONGEST_COUNTED;
            leader = null;
        }
    }
}
