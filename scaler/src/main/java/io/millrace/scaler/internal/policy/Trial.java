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

    /** Hosts that do less than this share of their capacity in a busy second are waiting for something that they share. */
    double SLOWED = 0.7;

    /**
     * A scale-out that is yet to be judged.
     *
     * @param ahead whether it began before the hosts were flat out, so that {@code throughputBefore} is less than they could do
     * @param joinedAt empty until the new hosts have come
     */
    record Running(int from, double throughputBefore, boolean ahead, int to, Optional<Duration> joinedAt)
            implements Trial {}

    /** How a function is doing. {@code capacity} is as it was known before, and {@code perBusySecond} is that of its best host now. */
    record Progress(int partitions, int hosts, double throughput, double capacity, double perBusySecond) {}

    record Failed(int ceiling, int tried, double throughput, Duration at) implements Trial {}

    /** Judges a running trial once it is due, and forgets any that the backlog has outlived. */
    default Trial next(Duration now, Progress progress, boolean lagging) {
        if (!lagging) {
            return None.NONE;
        }
        if (!(this instanceof Running running)) {
            return this;
        }
        if (running.joinedAt().isEmpty()) {
            // Under KEDA, the last tenth may never come: that is the autoscaler's tolerance.
            return progress.hosts() <= running.from() || progress.hosts() < running.to() / 1.1
                    ? this
                    : new Running(
                            running.from(),
                            running.throughputBefore(),
                            running.ahead(),
                            running.to(),
                            Optional.of(now));
        }
        if (now.minus(running.joinedAt().get()).compareTo(SETTLING_TIME) < 0) {
            return this;
        }
        double throughput = progress.throughput();
        if (running.ahead() && progress.perBusySecond() < SLOWED * progress.capacity()) {
            int enough = Math.clamp(Math.round(throughput / progress.capacity()), running.from(), running.to());
            return new Failed(evenCount(progress.partitions(), enough, running.to()), running.to(), throughput, now);
        }
        // A quarter of what the new hosts could have added, but a tenth of the whole is always proof enough.
        double enough = Math.min(0.1, 0.25 * (running.to() - running.from()) / running.from());
        return throughput > running.throughputBefore() * (1 + enough)
                ? None.NONE
                : new Failed(
                        evenCount(progress.partitions(), running.from(), running.to()), running.to(), throughput, now);
    }

    /** Hosts share an outside limit equally, so the partitions of a host that has more of them would wait longer. */
    private static int evenCount(int partitions, int from, int to) {
        return IntStream.range(from, to)
                .filter(hosts -> hosts * Math.ceilDiv(partitions, hosts) <= 1.05 * partitions)
                .findFirst()
                .orElse(from);
    }

    /** The most instances allowed now. */
    default int ceiling(Duration now) {
        return switch (this) {
            case Failed failed -> failed.ceiling() * (now.minus(failed.at()).compareTo(PROBE_INTERVAL) < 0 ? 1 : 2);
            case Running running -> running.joinedAt().isPresent() ? running.to() : Integer.MAX_VALUE;
            case None unused -> Integer.MAX_VALUE;
        };
    }

    default Trial scaledOut(int from, int to, double throughput, boolean ahead) {
        return this instanceof Running running
                ? new Running(running.from(), running.throughputBefore(), running.ahead(), to, running.joinedAt())
                : new Running(from, throughput, ahead, to, Optional.empty());
    }
}
