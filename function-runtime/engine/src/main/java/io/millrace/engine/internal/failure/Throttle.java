package io.millrace.engine.internal.failure;

/**
 * Slows a function down while that makes fewer of its calls fail, as with a service that answers 429.
 *
 * @param perSecond the most calls a second, or 0 for no limit
 * @param failing the share of calls that failed when it began to slow down, or 0 once that has helped
 * @param triesLeft how often it slows down further before it concludes that this does not help
 * @param restingFor how many more seconds to do nothing, because slowing down did not help
 */
public record Throttle(double perSecond, double failing, int triesLeft, int restingFor) {
    public static final Throttle OFF = new Throttle(0, 0, 0, 0);

    private static final int LEAST_FAILURES = 5;
    private static final double TOLERATED = 0.1;
    private static final double LEAST_RATE = 2;
    private static final int REST = 30;

    /** A service may go on refusing for a second or two after the burst that used up its quota. */
    private static final int TRIES = 2;

    /** Takes the calls of the last second. */
    public Throttle next(long successes, long failures) {
        if (restingFor > 0) {
            return new Throttle(0, 0, 0, restingFor - 1);
        }
        double share = (double) failures / Math.max(1, successes + failures);
        if (failures < (perSecond == 0 ? LEAST_FAILURES : 1) || share <= TOLERATED) {
            boolean binding = successes + failures >= perSecond / 2;
            return perSecond > 0 && binding ? new Throttle(perSecond * 1.1, 0, 0, 0) : OFF;
        }
        if (successes == 0) {
            // An outage, which says nothing about a rate.
            return this;
        }
        double slower = Math.max(LEAST_RATE, 0.8 * (double) successes);
        if (failing == 0 || share <= 0.7 * failing) {
            return new Throttle(slower, share, TRIES, 0);
        }
        // Bad events fail as often at any speed.
        return triesLeft == 0
                ? new Throttle(0, 0, 0, REST)
                : new Throttle(Math.max(slower, perSecond / 2), failing, triesLeft - 1, 0);
    }
}
