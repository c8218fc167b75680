package io.millrace.scaler.internal.policy;

import io.millrace.scaler.internal.policy.Rates.Pace;
import java.util.Collection;

/**
 * What one instance can do, in completions per busy second. Plain throughput would not do: it falls as instances are added,
 * which would then ask for more.
 *
 * @param perSecond 0 until something has been measured
 * @param proven whether a host has worked flat out at about this rate. Until then it reads low, since batches are small
 *     and calls hardly overlap on a host that keeps up
 */
public record Capacity(double perSecond, boolean proven) {
    static final Capacity UNKNOWN = new Capacity(0, false);

    private static final double STILL_WARMING_UP = 1.25;

    /** Only a host that cannot keep up shows that capacity has fallen, and only if {@code mayFall}. */
    Capacity next(Collection<Pace> all, Collection<Pace> overloaded, boolean mayFall) {
        double best = all.stream().mapToDouble(Pace::perBusySecond).max().orElse(0);
        boolean flatOut = overloaded.stream().anyMatch(pace -> pace.perBusySecond() > 0);
        if (best > perSecond * STILL_WARMING_UP) {
            return new Capacity(best, false);
        }
        if (flatOut && mayFall) {
            return new Capacity((perSecond + best) / 2, true);
        }
        return new Capacity(Math.max(perSecond, best), proven || (flatOut && best * STILL_WARMING_UP >= perSecond));
    }
}
