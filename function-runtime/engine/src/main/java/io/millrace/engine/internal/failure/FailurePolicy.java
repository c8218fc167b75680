package io.millrace.engine.internal.failure;

import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.call.RetryPolicy.Chosen;

/** Decides what becomes of an event that has failed by itself. */
public final class FailurePolicy {
    /** How many times the usual attempts an event gets while the function is being slowed down for the same error. */
    private static final int PATIENCE_UNDER_OVERLOAD = 4;

    /** One success could be a blip in an outage. */
    private static final int WITNESSES = 2;

    /**
     * What is known beside the event's own failures.
     *
     * @param proven whether this build has ever handled an event, and so is no bad deploy
     * @param trusting whether to take every failure for the event's own, as a test wants
     * @param quickRetries how many of an event's retries need no wait, since waiting has not helped this error
     * @param overloaded whether calls are being slowed down, and this error has lately yielded to retries
     * @param oneOfMany whether several events just before it in its order are set aside for the same error
     */
    public record Knowledge(
            boolean proven, boolean trusting, int quickRetries, boolean overloaded, boolean oneOfMany) {}

    public sealed interface Verdict {}

    /** {@code waitNumber} says which of the back-off's waits comes first, from 1; 0 means none. */
    public record Retry(int waitNumber) implements Verdict {}

    /** It may be a bad event or a bad day. Only a later event can tell. */
    public record SetAside() implements Verdict {}

    public record DeadLetter() implements Verdict {}

    private FailurePolicy() {}

    public static Verdict judge(RetryPolicy settings, Attempts event, Knowledge known) {
        Failure.Kind kind = event.last().kind();
        if (kind == Failure.Kind.FATAL) {
            return new DeadLetter();
        }
        if (kind == Failure.Kind.WAIT) {
            return new Retry(event.failures());
        }
        if (kind.isCertain()) {
            return known.proven() || known.trusting() ? new DeadLetter() : new SetAside();
        }
        if (event.counted() < allowedAttempts(settings, known) && !known.oneOfMany()) {
            boolean waitingIsUseless = kind == Failure.Kind.BAD_DATA || event.counted() <= known.quickRetries();
            return new Retry(waitingIsUseless && !settings.chosen().contains(Chosen.DELAYS) ? 0 : event.waits() + 1);
        }
        boolean itsOwnFault = known.trusting()
                || (kind == Failure.Kind.BAD_DATA && known.proven())
                || (event.lastWitnessed() && event.witnessed() >= Math.min(WITNESSES, settings.maxAttempts()));
        return itsOwnFault ? new DeadLetter() : new SetAside();
    }

    private static long allowedAttempts(RetryPolicy settings, Knowledge known) {
        return (long) settings.maxAttempts()
                * (known.overloaded() && !settings.chosen().contains(Chosen.ATTEMPTS) ? PATIENCE_UNDER_OVERLOAD : 1);
    }
}
