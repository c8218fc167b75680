package io.millrace.api;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a function that has been told to slow down, as by HTTP's {@code Retry-After}. The instance starts no call of
 * the function for that long. Then the same events come again, and have used no attempt.
 */
public class RetryAfter extends RuntimeException {
    private final Duration delay;

    /** A delay of over an hour counts as an hour. */
    public RetryAfter(Duration delay) {
        this(delay, null);
    }

    public RetryAfter(Duration delay, @Nullable Throwable cause) {
        super("Asked to wait for " + delay, cause);
        this.delay = Collections.min(List.of(delay, Duration.ofHours(1)));
    }

    public Duration delay() {
        return delay;
    }
}
