package io.millrace.engine.internal;

import java.util.List;

/**
 * What to do about a call that fails.
 *
 * @param abortOn causes that make a dead letter at once
 * @param waitOn causes that never do
 */
public record RetryPolicy(
        int maxAttempts,
        Backoff backoff,
        List<Class<? extends Throwable>> abortOn,
        List<Class<? extends Throwable>> waitOn) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    /** Whether this failure can never make a dead letter. */
    public boolean waitsOn(Throwable failure) {
        return causedBy(failure, waitOn) || (maxAttempts == UNLIMITED && !causedBy(failure, abortOn));
    }

    boolean abortsOn(Throwable failure) {
        return causedBy(failure, abortOn) && !causedBy(failure, waitOn);
    }

    private static boolean causedBy(Throwable failure, List<Class<? extends Throwable>> types) {
        return Failures.chain(failure).anyMatch(cause -> types.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
