package io.millrace.engine.internal;

import io.millrace.api.Event;
import io.millrace.api.Ordering;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a function is to be called.
 *
 * @param key an event's key under {@link Ordering#KEY}; it must neither throw nor block
 * @param rateLimit the most events per second, or 0 for no limit
 */
public record FunctionPolicy(
        String name,
        Ordering ordering,
        Function<Event<byte[]>, Optional<String>> key,
        Batching batching,
        int maxConcurrency,
        double rateLimit,
        Duration timeout,
        RetryPolicy retry) {

    /** The limits of one call, and how long its first event may wait for others. */
    public record Batching(int maxSize, long maxBytes, Duration maxWait) {
        public static final Batching SINGLE = new Batching(1, 1 << 20, Duration.ZERO);
    }
}
