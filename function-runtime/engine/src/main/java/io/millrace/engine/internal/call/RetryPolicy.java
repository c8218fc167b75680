package io.millrace.engine.internal.call;

import io.millrace.api.RetryAfter;
import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * What the settings say about a call that fails.
 *
 * @param abortOn causes that make a dead letter at once
 * @param waitOn causes that never do
 * @param chosen what the user has set, and so must not be improved on
 */
public record RetryPolicy(
        int maxAttempts,
        Backoff backoff,
        List<Class<? extends Throwable>> abortOn,
        List<Class<? extends Throwable>> waitOn,
        Set<Chosen> chosen) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    public static final RetryPolicy DEFAULT = new RetryPolicy(
            5, new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(10)), List.of(), List.of(), Set.of());

    public enum Chosen {
        ATTEMPTS,
        DELAYS
    }

    /** Whether this failure can never make a dead letter. */
    public boolean waitsOn(Throwable failure) {
        return causedBy(failure, waitOn)
                || causedBy(failure, List.of(Blocked.class))
                || (maxAttempts == UNLIMITED && !causedBy(failure, abortOn));
    }

    public boolean abortsOn(Throwable failure) {
        return causedBy(failure, abortOn) && !causedBy(failure, waitOn);
    }

    /** The wait before the next try, if this failure is to use no attempt. For a trigger that retries by itself. */
    public Optional<Duration> freeWaitAfter(Throwable failure, int tries, RandomGenerator random) {
        return Failures.chain(failure)
                .flatMap(cause -> cause instanceof RetryAfter asked ? Stream.of(asked.delay()) : Stream.empty())
                .findFirst()
                .or(() -> causedBy(failure, waitOn) ? Optional.of(backoff.after(tries, random)) : Optional.empty());
    }

    /** Whether to give up after this attempt has failed so. */
    public boolean givesUp(Throwable failure, int attempt) {
        return attempt >= maxAttempts || abortsOn(failure);
    }

    private static boolean causedBy(Throwable failure, List<Class<? extends Throwable>> types) {
        return Failures.chain(failure).anyMatch(cause -> types.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
