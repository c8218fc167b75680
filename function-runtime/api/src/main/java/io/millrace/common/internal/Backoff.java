package io.millrace.common.internal;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Delays that double up to a limit, with jitter so that those who failed together do not return together. */
public record Backoff(Duration first, Duration longest) {
    /** For our own requests to hub and store. */
    public static final Backoff INFRASTRUCTURE = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(5));

    /** The wait after this many failures in a row: between 75% and 100% of the doubled delay. */
    public Duration after(int failures, RandomGenerator random) {
        double doubled = Math.min(Math.scalb((double) first.toMillis(), failures - 1), (double) longest.toMillis());
        return Duration.ofMillis(Math.round(doubled * random.nextDouble(0.75, 1)));
    }
}
