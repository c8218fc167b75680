package io.millrace.engine.internal.failure;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * What retries have shown about one kind of error. Times are the loop's.
 *
 * @param exhaustedAt when an event last failed with it through all its waits
 * @param waitsNeeded the most waits that an event has lately needed before it succeeded
 * @param yieldedAt when an event last succeeded on a retry
 */
record Lesson(OptionalLong exhaustedAt, int waitsNeeded, long neededAt, OptionalLong yieldedAt) {
    static final Lesson NONE = new Lesson(OptionalLong.empty(), 0, 0, OptionalLong.empty());

    /** After this, an event gets all its waits again, in case the error has changed its ways. */
    private static final long EXHAUSTION_KEPT_FOR = Duration.ofMinutes(5).toNanos();

    private static final long YIELD_KEPT_FOR = Duration.ofSeconds(30).toNanos();

    Lesson exhausted(long now) {
        return isExhausted(now) ? this : new Lesson(OptionalLong.of(now), waitsNeeded, neededAt, yieldedAt);
    }

    Lesson yielded(int waits, long now) {
        boolean needsAsMany = waits >= waitsNeeded(now);
        return new Lesson(
                exhaustedAt, needsAsMany ? waits : waitsNeeded, needsAsMany ? now : neededAt, OptionalLong.of(now));
    }

    /** The quick retries come first, and then as many waits as have been seen to help. */
    int quickRetries(int maxAttempts, long now) {
        return isExhausted(now) ? Math.max(0, maxAttempts - 1 - waitsNeeded(now)) : 0;
    }

    boolean yields(long now) {
        return yieldedAt.isPresent() && now - yieldedAt.getAsLong() < YIELD_KEPT_FOR;
    }

    /** Whether the error could come from calling something too often. */
    boolean mayBeOverload(long now) {
        return !isExhausted(now) || yields(now);
    }

    private boolean isExhausted(long now) {
        return exhaustedAt.isPresent() && now - exhaustedAt.getAsLong() < EXHAUSTION_KEPT_FOR;
    }

    private int waitsNeeded(long now) {
        return now - neededAt < YIELD_KEPT_FOR ? waitsNeeded : 0;
    }
}
