package io.millrace.localhub.internal.model;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;

/** A namespace's throughput units. Each allows a second's worth at once, and then one request more. */
public final class Throughput {
    /** How many units there are at first, and how many auto-inflate may reach. No units means no limit. */
    public record Units(int first, int most) {
        public static final Units UNLIMITED = new Units(0, 0);
    }

    private static final Duration INFLATION_STEP = Duration.ofSeconds(1);

    private final InstantSource clock;
    private final int most;
    private final Allowance eventsIn = new Allowance(1000);
    private final Allowance bytesIn = new Allowance(1 << 20);
    private final Allowance eventsOut = new Allowance(4096);
    private final Allowance bytesOut = new Allowance(2 << 20);
    private int units;
    private Instant refilledAt = Instant.EPOCH;
    private Instant inflatedAt = Instant.EPOCH;

    public Throughput(Units units, InstantSource clock) {
        this.clock = clock;
        this.units = units.first();
        this.most = units.most();
    }

    public int units() {
        return units;
    }

    /** How long until more may come in. */
    public Duration ingressWait() {
        return waitFor(eventsIn, bytesIn);
    }

    public Duration egressWait() {
        return waitFor(eventsOut, bytesOut);
    }

    void received(int events, long bytes) {
        eventsIn.left -= events;
        bytesIn.left -= (double) bytes;
    }

    /** Returns whether more may go at once. */
    boolean sent(int bytes) {
        eventsOut.left--;
        bytesOut.left -= bytes;
        return units == 0 || (eventsOut.left > 0 && bytesOut.left > 0);
    }

    private Duration waitFor(Allowance events, Allowance bytes) {
        if (units == 0) {
            return Duration.ZERO;
        }
        Instant now = clock.instant();
        double elapsed = Math.max(0, now.toEpochMilli() - refilledAt.toEpochMilli()) / 1000.0;
        refilledAt = now;
        Stream.of(eventsIn, bytesIn, eventsOut, bytesOut).forEach(allowance -> allowance.refill(elapsed));
        if (events.left > 0 && bytes.left > 0) {
            return Duration.ZERO;
        }
        if (units < most && !now.isBefore(inflatedAt.plus(INFLATION_STEP))) {
            units++;
            inflatedAt = now;
        }
        return Duration.ofMillis(1 + Math.round(1000 * Math.max(events.secondsOwed(), bytes.secondsOwed())));
    }

    private final class Allowance {
        private final double perUnit;
        double left;

        Allowance(double perUnit) {
            this.perUnit = perUnit;
        }

        void refill(double seconds) {
            left = Math.min(units * perUnit, left + seconds * units * perUnit);
        }

        double secondsOwed() {
            return -left / (units * perUnit);
        }
    }
}
