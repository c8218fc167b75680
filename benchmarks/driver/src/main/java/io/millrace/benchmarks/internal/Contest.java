package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Prints what an event costs the SDK at each of its tunings, and then Millrace beside the best of them. */
final class Contest {
    private static final String ROW = "  %-48s %-20s %10s %7s %8s";

    private final List<Measurement> sdk = new ArrayList<>();

    Contest(String title) {
        Bench.print("%n%-50s %-20s %10s %7s %8s", title, "CPU-s per million", "events/s", "RSS MB", "warm-up");
    }

    void sdk(String tuning, Child process) throws InterruptedException {
        sdk.add(measure("SDK, " + tuning, process));
    }

    void millrace(String form, Child process) throws InterruptedException {
        Measurement ours = measure("Millrace, " + form, process);
        Measurement best = Collections.min(sdk, Comparator.comparingDouble(Measurement::medianCpu));
        Bench.print(
                "    %.1f times less CPU than the SDK at its best, and %.0f%% of its memory.",
                best.medianCpu() / ours.medianCpu(), 100.0 * ours.residentMegabytes() / best.residentMegabytes());
    }

    private static Measurement measure(String client, Child process) throws InterruptedException {
        Measurement result = Measurement.of(process);
        if (result.faults() > 0) {
            throw new IllegalStateException(client + " missed or repeated events:\n" + process.output());
        }
        Bench.print(
                ROW,
                client,
                String.format(
                        Locale.ROOT,
                        "%.2f (%.2f-%.2f)",
                        result.medianCpu(),
                        result.cpuPerMillion().getFirst(),
                        result.cpuPerMillion().getLast()),
                String.format(Locale.ROOT, "%,.0f", result.eventsPerSecond()),
                result.residentMegabytes(),
                result.warmUp().toSeconds() + " s");
        return result;
    }
}
