package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Meter;
import io.millrace.testing.internal.Meter.Sample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A process's steady state, as its {@link Meter} told it.
 *
 * @param cpuPerMillion the whole process's CPU seconds per million events in each window, in rising order
 * @param eventsPerSecond in the best window
 */
record Measurement(
        List<Double> cpuPerMillion,
        double eventsPerSecond,
        long residentMegabytes,
        long events,
        long faults,
        Duration warmUp) {
    private static final int SAMPLES_PER_SECOND = 2;
    private static final int WINDOWS = 3;
    private static final int WINDOW = 5 * SAMPLES_PER_SECOND;
    private static final int LONGEST_WARM_UP = 75 * SAMPLES_PER_SECOND;

    /** The JIT counts as settled once it works for less than this in a window. */
    private static final long QUIET_COMPILER_MILLIS = 25;

    /** Waits until the JIT has settled, measures three windows, and ends the process. */
    static Measurement of(Child process) throws InterruptedException {
        try (process) {
            process.awaitLine("^meter \\d+ [1-9]");
            int warm = 2 * WINDOW;
            while (warm < LONGEST_WARM_UP
                    && sample(process, warm).compilerMillis()
                                    - sample(process, warm - WINDOW).compilerMillis()
                            > QUIET_COMPILER_MILLIS) {
                warm++;
            }
            List<Double> cpu = new ArrayList<>();
            double best = 0;
            for (int start = warm; start < warm + WINDOWS * WINDOW; start += WINDOW) {
                Sample from = sample(process, start);
                Sample to = sample(process, start + WINDOW);
                long events = to.events() - from.events();
                cpu.add(to.cpuPerMillionSince(from));
                best = Math.max(best, events * 1e9 / (to.nanoTime() - from.nanoTime()));
            }
            Sample last = sample(process, warm + WINDOWS * WINDOW);
            return new Measurement(
                    cpu.stream().sorted().toList(),
                    best,
                    resident(process),
                    last.events(),
                    last.faults(),
                    Duration.ofSeconds(warm / SAMPLES_PER_SECOND));
        }
    }

    double medianCpu() {
        return cpuPerMillion.get(WINDOWS / 2);
    }

    /** Waits until the newest sample is as wanted. */
    static Sample latest(Child process, Predicate<Sample> wanted) throws InterruptedException {
        return await(process, samples -> samples.reduce((older, newer) -> newer).filter(wanted));
    }

    /** Counted from the first that has events. */
    static Sample sample(Child process, int index) throws InterruptedException {
        return await(
                process,
                samples -> samples.filter(sample -> sample.events() > 0)
                        .skip(index)
                        .findFirst());
    }

    private static Sample await(Child process, Function<Stream<Sample>, Optional<Sample>> choice)
            throws InterruptedException {
        while (process.handle().isAlive()) {
            Optional<Sample> found =
                    choice.apply(process.lines().stream().flatMap(line -> Sample.parse(line).stream()));
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(Duration.ofMillis(500));
        }
        throw new IllegalStateException("The process ended:\n" + process.output());
    }

    /** In megabytes. */
    static long resident(Child process) {
        Child ps = Child.start(
                Map.of(),
                List.of("ps", "-o", "rss=", "-p", Long.toString(process.handle().pid())));
        return Long.parseLong(ps.awaitLine("\\d+").group()) / 1024;
    }
}
