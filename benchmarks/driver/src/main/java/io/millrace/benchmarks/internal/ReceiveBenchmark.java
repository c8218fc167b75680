package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The cost of getting events to a handler that does nothing. */
@Command(
        name = "receive",
        description = "CPU per event of the whole host, beside EventProcessorClient at its best. About 8 minutes.")
final class ReceiveBenchmark implements Callable<Integer> {
    private static final int PARTITIONS = 8;
    private static final String HEAP = "-Xmx1g";
    private static final String ROW = "%-7s %-44s %-20s %10s %7s %8s";

    /** The SDK's settings that have been seen to do best. */
    private record Tuning(int prefetch, int batch, String collector) {}

    private static final List<Tuning> TUNINGS =
            List.of(new Tuning(500, 100, "G1"), new Tuning(2000, 500, "G1"), new Tuning(2000, 500, "Parallel"));

    @Option(names = "--sizes", split = ",", description = "Body sizes in bytes (default: 200,1024).")
    List<Integer> sizes = List.of(200, 1024);

    @Override
    public Integer call() throws IOException, InterruptedException {
        Bench.printMachine();
        Bench.print(ROW, "body", "client", "CPU-s per million", "events/s", "RSS MB", "warm-up");
        long faults = 0;
        for (int size : sizes) {
            try (LocalHub hub = EndlessLog.serve(PARTITIONS, size, 100);
                    Scratch storage = Scratch.create()) {
                List<Measurement> sdk = new ArrayList<>();
                for (Tuning tuning : TUNINGS) {
                    Child process = SdkHost.start(
                            Map.of("MILLRACE_CONNECTION", hub.connectionString()),
                            List.of(HEAP, "-XX:+Use" + tuning.collector() + "GC"),
                            "receive",
                            Integer.toString(tuning.prefetch()),
                            Integer.toString(tuning.batch()));
                    sdk.add(measure(
                            size,
                            "SDK, prefetch %d, batch %d, %s GC"
                                    .formatted(tuning.prefetch(), tuning.batch(), tuning.collector()),
                            process));
                }
                Measurement ours = measure(
                        size,
                        "Millrace, defaults, G1 GC",
                        JournaledApp.start(
                                "receive",
                                hub.connectionString(),
                                "file:" + storage.path(),
                                Map.of(),
                                HEAP,
                                "-XX:+UseG1GC"));
                double best =
                        sdk.stream().mapToDouble(Measurement::medianCpu).min().orElseThrow();
                Bench.print(
                        "At %d B, Millrace needs %.1f times less CPU per event than the SDK at its best.",
                        size, best / ours.medianCpu());
                Measurement azure = measure(
                        size,
                        "Millrace, Azure Functions' annotations",
                        Child.java(
                                Map.of(
                                        "Hub",
                                        hub.connectionString(),
                                        "MILLRACE_STORAGE",
                                        "file:" + storage.path().resolve("azure")),
                                HEAP,
                                "-XX:+UseG1GC",
                                "-jar",
                                Child.inProject("benchmarks/azure-app/target/quarkus-app/quarkus-run.jar")));
                Bench.print("With Azure Functions' annotations, %.1f times less.%n", best / azure.medianCpu());
                faults += azure.faults()
                        + ours.faults()
                        + sdk.stream().mapToLong(Measurement::faults).sum();
            }
        }
        Bench.print("Gaps in the sequence numbers: %d", faults);
        return faults == 0 ? 0 : 1;
    }

    private static Measurement measure(int size, String client, Child process) throws InterruptedException {
        Measurement result = Measurement.of(process);
        Bench.print(
                ROW,
                size + " B",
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
