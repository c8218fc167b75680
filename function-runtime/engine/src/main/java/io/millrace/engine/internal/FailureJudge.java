package io.millrace.engine.internal;

import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Tells a bad event from an outage, so that a broken database or deploy does not turn a whole hub into dead letters.
 *
 * <p>A failure counts against an event only if some other call has succeeded since. Without that evidence, one event per
 * {@link #BLIND_INTERVAL} may become a dead letter, so that a bad event on a quiet hub does not block it for ever.
 */
final class FailureJudge {
    static final int MAX_REJECTIONS_IN_A_ROW = 100;
    static final Duration BLIND_INTERVAL = Duration.ofMinutes(5);

    /** An event's failures: all of them, those that counted, and how many calls had succeeded at the last. */
    record History(int failures, int attempts, long successesThen) {}

    sealed interface Verdict {}

    record DeadLetter() implements Verdict {}

    /** A dead letter if no other host has just made one without evidence, and otherwise a retry. */
    record DeadLetterIfAllowed(Retry otherwise) implements Verdict {}

    record Retry(History history, Reason reason) implements Verdict {}

    enum Reason {
        ATTEMPTS_LEFT(""),
        OUTAGE(" No other call succeeds either, so this is held as an outage."),
        BAD_DEPLOY(" " + MAX_REJECTIONS_IN_A_ROW + " events in a row were refused, so this is held as a bad deploy."),
        TOLD_TO_WAIT(" The retry settings say to wait; 'millrace skip' gives up on the event.");

        final String explanation;

        Reason(String explanation) {
            this.explanation = explanation;
        }
    }

    private final RetryPolicy policy;
    private long successes;
    private long successesAtLastFailure;
    private int rejectionsInARow;
    private OptionalLong lastBlindLetter = OptionalLong.empty();

    FailureJudge(RetryPolicy policy) {
        this.policy = policy;
    }

    void succeeded() {
        successes++;
        rejectionsInARow = 0;
        lastBlindLetter = OptionalLong.empty();
    }

    void allowanceSpentElsewhere(long now) {
        lastBlindLetter = OptionalLong.of(now);
    }

    /** Whether an event that can never succeed may become a dead letter at once. */
    boolean allowRejection() {
        if (rejectionsInARow == MAX_REJECTIONS_IN_A_ROW) {
            return false;
        }
        rejectionsInARow++;
        return true;
    }

    /** Judges an event that failed by itself. */
    Verdict failed(@Nullable History before, Throwable failure, boolean rejected, long now) {
        History last = before == null ? new History(0, 0, successesAtLastFailure) : before;
        boolean counts = successes > last.successesThen();
        History history = new History(last.failures() + 1, last.attempts() + (counts ? 1 : 0), successes);
        successesAtLastFailure = successes;

        boolean hopeless = rejected || policy.abortsOn(failure);
        if (hopeless && allowRejection()) {
            return new DeadLetter();
        }
        if (!hopeless && policy.waitsOn(failure)) {
            return new Retry(history, Reason.TOLD_TO_WAIT);
        }
        if (history.attempts() >= policy.maxAttempts()) {
            return new DeadLetter();
        }
        boolean outOfTries = history.failures() >= policy.maxAttempts();
        Retry retry = new Retry(
                history, hopeless ? Reason.BAD_DEPLOY : outOfTries && !counts ? Reason.OUTAGE : Reason.ATTEMPTS_LEFT);
        return outOfTries && allowBlindLetter(now) ? new DeadLetterIfAllowed(retry) : retry;
    }

    private boolean allowBlindLetter(long now) {
        if (lastBlindLetter.isPresent() && now - lastBlindLetter.getAsLong() < BLIND_INTERVAL.toNanos()) {
            return false;
        }
        lastBlindLetter = OptionalLong.of(now);
        return true;
    }
}
