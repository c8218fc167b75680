package io.millrace.scaler.internal.policy;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;

/** Whether more instances help. Each scale-out under backlog is a trial, and one that fails leaves a ceiling for a while. */
sealed interface Trial {

    /** From its hosts' joining until a scale-out is judged. */
    Duration SETTLING_TIME = Duration.ofSeconds(15);

    Duration PROBE_INTERVAL = Duration.ofMinutes(2);

    enum None implements Trial {
        NONE
    }

    /** {@code joinedAt} is empty until the new hosts have come. */
    record Running(int from, double throughputBefore, int to, Optional<Duration> joinedAt) implements Trial {}

    record Failed(int ceiling, int tried, double throughput, Duration at) implements Trial {}

    /** Judges a running trial once it is due, and forgets any that the backlog has outlived. */
    default Trial next(Duration now, int partitions, int hosts, double throughput, boolean lagging) {
        if (!lagging) {
            return None.NONE;
        }
        if (!(this instanceof Running running)) {
            return this;
        }
        if (running.joinedAt().isEmpty()) {
            // Under KEDA, the last tenth may never come: that is the autoscaler's tolerance.
            return hosts <= running.from() || hosts < running.to() / 1.1
                    ? this
                    : new Running(running.from(), running.throughputBefore(), running.to(), Optional.of(now));
        }
        if (now.minus(running.joinedAt().get()).compareTo(SETTLING_TIME) < 0) {
            return this;
        }
        // A quarter of what the new hosts could have added, but a tenth of the whole is always proof enough.
        double enough = Math.min(0.1, 0.25 * (running.to() - running.from()) / running.from());
        return throughput > running.throughputBefore() * (1 + enough)
                ? None.NONE
                : new Failed(evenCount(partitions, running), running.to(), throughput, now);
    }

    /** Hosts share an outside limit equally, so the partitions of a host that has more of them would wait longer. */
    private static int evenCount(int partitions, Running running) {
        return IntStream.range(running.from(), running.to())
                .filter(hosts -> hosts * Math.ceilDiv(partitions, hosts) <= 1.05 * partitions)
                .findFirst()
                .orElse(running.from());
    }

    /** The most instances allowed now. */
    default int ceiling(Duration now) {
        return switch (this) {
            case Failed failed -> failed.ceiling() * (now.minus(failed.at()).compareTo(PROBE_INTERVAL) < 0 ? 1 : 2);
            case Running running -> running.joinedAt().isPresent() ? running.to() : Integer.MAX_VALUE;
            case None unused -> Integer.MAX_VALUE;
        };
    }

    default Trial scaledOut(int from, int to, double throughput) {
        return this instanceof Running running
                ? new Running(running.from(), running.throughputBefore(), to, running.joinedAt())
                : new Running(from, throughput, to, Optional.empty());
    }
}
