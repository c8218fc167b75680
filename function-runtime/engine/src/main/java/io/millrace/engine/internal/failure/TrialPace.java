package io.millrace.engine.internal.failure;

import java.time.Duration;

/**
 * How soon a lane may try a later event while earlier ones are set aside and nothing succeeds.
 *
 * <p>If an outage ends between the two calls of a trial, what was set aside becomes dead letters. So after the first few,
 * trials take an ever smaller share of the time.
 *
 * @param count how many events have been set aside since {@code since}
 */
public record TrialPace(int count, long since, long nextAt) {
    private static final int QUICK = 4;

    /** As many rejections as a good build may meet before its first good event. */
    private static final int QUICK_REJECTIONS = 100;

    private static final long LEAST_TRIAL_TIME = Duration.ofMillis(4).toNanos();

    public static TrialPace start(long now) {
        return new TrialPace(0, now, now);
    }

    /**
     * One more event has been set aside.
     *
     * @param spent how long its calls took
     * @param longestBadRun of the events in a row that have lately proved to be bad
     * @param lanes of the function on this host, which each hold trials of their own
     */
    public TrialPace next(Failure.Kind kind, long spent, int longestBadRun, int lanes, long now) {
        int quick = switch (kind) {
            case UNDECODABLE -> Integer.MAX_VALUE;
            case REJECTED -> QUICK_REJECTIONS;
            case UNREACHABLE -> 1 + 2 * longestBadRun;
            default -> QUICK + 4 * longestBadRun;
        };
        double seconds = (now - since) / 1e9;
        double restPerWork =
                (kind == Failure.Kind.UNREACHABLE ? 100 + 10 * seconds : 3 + seconds / 5) * Math.max(1, lanes / 4.0);
        long rest = count < quick ? 0 : (long) (restPerWork * 2 * Math.max(spent, LEAST_TRIAL_TIME));
        return new TrialPace(count + 1, since, now + rest);
    }
}
