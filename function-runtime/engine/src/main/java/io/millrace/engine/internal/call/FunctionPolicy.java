package io.millrace.engine.internal.call;

import io.millrace.api.Event;
import io.millrace.api.Ordering;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a function is to be called.
 *
 * @param rateLimit the most events per second, or 0 for no limit
 * @param readsItsOutputs whether a call must wait until the outputs of the one before it in its order are written
 */
public record FunctionPolicy(
        String name,
        Ordering ordering,
        Key key,
        Batching batching,
        int maxConcurrency,
        double rateLimit,
        Duration timeout,
        RetryPolicy retry,
        boolean readsItsOutputs,
        Filter filter) {

    /** For a function that is called for every event. */
    public FunctionPolicy(
            String name,
            Ordering ordering,
            Key key,
            Batching batching,
            int maxConcurrency,
            double rateLimit,
            Duration timeout,
            RetryPolicy retry,
            boolean readsItsOutputs) {
        this(name, ordering, key, batching, maxConcurrency, rateLimit, timeout, retry, readsItsOutputs, Filter.NONE);
    }
    /**
     * Finds an event's key under {@link Ordering#KEY}. It must not throw.
     *
     * @param inBody whether that takes unpacking or parsing, which must not happen on the loop
     */
    public record Key(Function<Event<byte[]>, Optional<String>> reader, boolean inBody) {
        public static final Key OF_THE_PARTITION = new Key(Event::partitionKey, false);
    }

    /** The limits of one call, and how long its first event may wait for others. */
    public record Batching(int maxSize, long maxBytes, Duration maxWait) {
        public static final Batching SINGLE = new Batching(1, 1 << 20, Duration.ZERO);
    }

    /** One event at a time for each partition, with the default settings. */
    public static FunctionPolicy plain(String name) {
        return new FunctionPolicy(
                name,
                Ordering.PARTITION,
                Key.OF_THE_PARTITION,
                Batching.SINGLE,
                256,
                0,
                Duration.ofMinutes(5),
                RetryPolicy.DEFAULT,
                false);
    }

    public FunctionPolicy with(Key other) {
        return new FunctionPolicy(
                name, ordering, other, batching, maxConcurrency, rateLimit, timeout, retry, readsItsOutputs, filter);
    }
}
