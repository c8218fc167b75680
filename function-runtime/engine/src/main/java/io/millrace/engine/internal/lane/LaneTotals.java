package io.millrace.engine.internal.lane;

/**
 * What has been done in a lane's life.
 *
 * @param successes calls that succeeded
 * @param events in those calls
 * @param keyless events that came without a key under {@link Ordering#KEY}
 * @param finished events that are finished, however that came about
 * @param passed those of them that the function's filter has kept from it
 */
public record LaneTotals(long successes, long events, long keyless, long finished, long passed) {
    public static final LaneTotals NONE = new LaneTotals(0, 0, 0, 0, 0);

    public LaneTotals plus(LaneTotals other) {
        return new LaneTotals(
                successes + other.successes,
                events + other.events,
                keyless + other.keyless,
                finished + other.finished,
                passed + other.passed);
    }
}
