package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints what an event costs the SDK at each of its tunings, and then Millrace beside the best of them. */
final class Contest {
    private static final String ROW = "  %-48s %-20s %10s %7s %8s";

    private final List<Measurement> sdk = new ArrayList<>();

    private final @Nullable MadeUpLog results;

    /** {@code results} is where each event's output must arrive, if they have any. */
    Contest(String title, @Nullable MadeUpLog results) {
        this.results = results;
        Bench.print("%n%-50s %-20s %10s %7s %8s", title, "CPU-s per million", "events/s", "RSS MB", "warm-up");
    }

    /** A run in which the SDK lost events still counts, which can only flatter it. */
    void sdk(String tuning, Child process) throws InterruptedException {
        sdk.add(measure("SDK, " + tuning, process, flaw -> Bench.print("    In that run, %s", flaw)));
    }

    void millrace(String form, Child process) throws InterruptedException {
        Measurement ours = measure("Millrace, " + form, process, flaw -> {
            throw new IllegalStateException("In Millrace's run, " + flaw);
        });
        Measurement best = Collections.min(sdk, Comparator.comparingDouble(Measurement::medianCpu));
        Bench.print(
                "    %.1f times less CPU than the SDK at its best, with %.0f%% of that one's memory, and %.0f%% of the SDK's least.",
                best.medianCpu() / ours.medianCpu(),
                100.0 * ours.residentMegabytes() / best.residentMegabytes(),
                100.0
                        * ours.residentMegabytes()
                        / sdk.stream()
                                .mapToLong(Measurement::residentMegabytes)
                                .min()
                                .orElseThrow());
        Bench.print(
                "    %.1f times the events a second of the SDK at its quickest.",
                ours.eventsPerSecond()
                        / sdk.stream()
                                .mapToDouble(Measurement::eventsPerSecond)
                                .max()
                                .orElseThrow());
    }

    private Measurement measure(String client, Child process, Consumer<String> onFlaw) throws InterruptedException {
        long before = results == null ? 0 : results.length();
        Measurement result = Measurement.of(process);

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
        flaw(result, process, results == null ? result.events() : results.length() - before)
                .ifPresent(onFlaw);
        return result;
    }

    private static Optional<String> flaw(Measurement result, Child process, long arrived) {
        if (result.faults() > 0) {
            return Optional.of("events were missed or repeated " + result.faults() + " times.");
        }
        if (result.eventsPerSecond() == 0) {
            return Optional.of("the client stalled.");
        }
        // A few were still on their way when the process was ended.
        if (arrived < 0.98 * result.events()) {
            return Optional.of("only " + arrived + " of " + result.events() + " outputs arrived.");
        }
        return process.lines().stream()
                .filter(line -> line.startsWith(SdkRelay.SEND_FAILED))
                .findFirst();
    }
}
