package io.millrace.engine.internal;

import java.time.Duration;

/** Spaces events out to a steady rate. */
final class RateLimit {
    // Timers fire late, and the rate would fall short if that time could not be made up.
    private static final long CATCH_UP = Duration.ofMillis(20).toNanos();

    private double perSecond;
    private long freeAt;

    /** A rate of 0 sets no limit. */
    RateLimit(double perSecond, long now) {
        this.perSecond = perSecond;
        this.freeAt = now;
    }

    void changeTo(double other) {
        perSecond = other;
    }

    boolean isSet() {
        return perSecond > 0;
    }

    /** The largest batch: one second's worth. */
    int maxBatch() {
        return perSecond == 0 ? Integer.MAX_VALUE : Math.max(1, (int) perSecond);
    }

    long nanosToWait(long now) {
        return Math.max(0, freeAt - now);
    }

    void spend(int events, long now) {
        if (perSecond > 0) {
            freeAt = Math.max(freeAt, now - CATCH_UP) + (long) (events * 1e9 / perSecond);
        }
    }
}
