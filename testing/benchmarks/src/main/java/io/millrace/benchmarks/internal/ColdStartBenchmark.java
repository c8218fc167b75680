package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How long a new process takes to reach its first event, which is what a wake from zero waits for. */
@Command(
        name = "cold-start",
        description =
                "Launch to first event, and memory then, beside the SDK with and without an AOT cache. About 3 minutes.")
final class ColdStartBenchmark implements Callable<Integer> {
    private static final int PARTITIONS = 8;

    private static final String DIAGNOSTIC = "-XX:+UnlockDiagnosticVMOptions";
    private static final String NO_REPLAY = "-XX:-AOTReplayTraining";

    private record Client(String name, Function<Map<String, String>, Child> start) {}

    private record Launch(Child process, double seconds) {}

    private record Start(double seconds, long megabytes) {}

    @Option(names = "--runs", description = "For each client (default: 7).")
    int runs = 7;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create();
                Azurite azurite = Azurite.start();
                LocalHub hub = MadeUpLog.serve(PARTITIONS, 200, 100)) {
            Map<String, String> settings = Map.of(
                    "MILLRACE_CONNECTION", hub.connectionString(), "MILLRACE_STORAGE", azurite.connectionString());
            String ours = scratch.path().resolve("ours.aot").toString();
            String theirs = scratch.path().resolve("theirs.aot").toString();
            train(millrace("-XX:AOTCacheOutput=" + ours, "-Dmillrace.training-run=true")
                    .apply(settings));
            // The SDK trains on the very hub and store that it is then measured on.
            Child sdkTraining = awaitFirstEvent(sdk("-XX:AOTCacheOutput=" + theirs), settings, scratch)
                    .process();
            sdkTraining.handle().destroy();
            train(sdkTraining);

            List<Client> clients = List.of(
                    new Client("SDK", sdk()),
                    new Client(
                            "SDK, AOT cache", sdk("-XX:AOTCache=" + theirs, "-XX:AOTMode=on", DIAGNOSTIC, NO_REPLAY)),
                    new Client("Millrace, no cache", millrace()),
                    new Client(
                            "Millrace, AOT cache, as in its image",
                            millrace("-XX:AOTCache=" + ours, "-XX:AOTMode=on", DIAGNOSTIC, NO_REPLAY)));
            Map<Client, List<Start>> starts = new LinkedHashMap<>();
            for (int run = 0; run < runs; run++) {
                for (Client client : clients) {
                    starts.computeIfAbsent(client, unused -> new ArrayList<>()).add(measure(client, settings, scratch));
                }
            }
            Bench.print("%-38s %-22s %s", "client", "first event, s", "RSS MB");
            starts.forEach(ColdStartBenchmark::report);
            double share = median(requireNonNull(starts.get(clients.getLast())), Start::seconds)
                    / median(requireNonNull(starts.get(clients.getFirst())), Start::seconds);
            Bench.print("Millrace starts in %.0f%% of the plain SDK's time.", 100 * share);
            return 0;
        }
    }

    private static Function<Map<String, String>, Child> millrace(String... options) {
        return settings -> JournaledApp.start(
                "journaled",
                requireNonNull(settings.get("MILLRACE_CONNECTION")),
                requireNonNull(settings.get("MILLRACE_STORAGE")),
                settings,
                options);
    }

    private static Function<Map<String, String>, Child> sdk(String... options) {
        return settings -> SdkHost.start(settings, List.of(options), "journaled");
    }

    private static void train(Child process) {
        process.awaitLine("AOTCache creation is complete");
        process.awaitExit();
    }

    private static Start measure(Client client, Map<String, String> settings, Scratch scratch)
            throws IOException, InterruptedException {
        Launch launch = awaitFirstEvent(client.start(), settings, scratch);
        try (Child process = launch.process()) {
            return new Start(launch.seconds(), Measurement.resident(process));
        }
    }

    /** As at a wake from zero, there are checkpoints and no owners. Each start has its own container, so that none waits for the one before. */
    private static Launch awaitFirstEvent(
            Function<Map<String, String>, Child> start, Map<String, String> shared, Scratch scratch)
            throws IOException, InterruptedException {
        Map<String, String> settings = new HashMap<>(shared);
        settings.putAll(Map.of(
                "MILLRACE_STORAGE_CONTAINER",
                "c" + UUID.randomUUID(),
                "JOURNAL_FOLDER",
                scratch.path().toString()));
        Store store = Stores.open(Settings.of(settings), Access.DEFAULT);
        for (int partition = 0; partition < PARTITIONS; partition++) {
            store.create(
                    "localhost/events/$default/checkpoint/" + partition,
                    Map.of("offset", "0", "sequencenumber", "0"),
                    new byte[0]);
        }
        long launched = Journal.micros(Instant.now());
        Child process = start.apply(settings);
        while (firstCall(process, scratch).isEmpty()) {
            if (!process.handle().isAlive()) {
                throw new IllegalStateException("The process ended:\n" + process.output());
            }
            Thread.sleep(Duration.ofMillis(250));
        }
        return new Launch(process, (firstCall(process, scratch).orElseThrow() - launched) / 1e6);
    }

    private static OptionalLong firstCall(Child process, Scratch scratch) {
        return Journal.read(scratch.path()).calls().stream()
                .filter(call -> call.process() == process.handle().pid())
                .mapToLong(Journal.Handled::began)
                .min();
    }

    private static void report(Client client, List<Start> starts) {
        DoubleSummaryStatistics range =
                starts.stream().mapToDouble(Start::seconds).summaryStatistics();
        Bench.print(
                "%-38s %.2f (%.2f-%.2f)       %.0f",
                client.name(), median(starts, Start::seconds), range.getMin(), range.getMax(), median(starts, start ->
                        (double) start.megabytes()));
    }

    private static double median(List<Start> starts, ToDoubleFunction<Start> value) {
        return starts.stream().mapToDouble(value).sorted().toArray()[starts.size() / 2];
    }
}
