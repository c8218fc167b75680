package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.store.internal.Folders;
import io.millrace.store.internal.Parallel;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.CosmosServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** What an Azure Functions app pays for running from its folder, and what its other triggers and bindings cost. */
@Command(
        name = "folder",
        description =
                "An Azure Functions folder's start beside the pom route's; then HTTP, queues and Cosmos DB. About 3 minutes.")
final class FolderBenchmark implements Callable<Integer> {
    private static final int STARTS = 9;
    private static final int CLIENTS = 16;

    @Override
    public Integer call() throws Exception {
        try (Scratch scratch = Scratch.create();
                LocalHub hub = MadeUpLog.serve(Stage.PARTITIONS, 200, 100)) {
            starts(scratch.path(), hub);
        }
        for (int size : List.of(100, 100_000)) {
            bindings(size, size < 1000 ? 20_000 : 500);
        }
        return 0;
    }

    /** From launch until it runs on its partitions, each with the cache that its image would have. */
    private static void starts(Path folder, LocalHub hub) {
        Map<Boolean, List<Double>> seconds = new TreeMap<>();
        for (int run = 0; run <= STARTS; run++) {
            for (boolean fromItsFolder : List.of(false, true)) {
                Path cache = folder.resolve(fromItsFolder + ".aot");
                Map<String, String> settings = Map.of(
                        "Hub",
                        hub.connectionString(),
                        "MILLRACE_STORAGE",
                        "file:" + folder.resolve(run + "-" + fromItsFolder));
                if (run == 0) {
                    AzureApps.receive(
                                    fromItsFolder,
                                    settings,
                                    "-XX:AOTCacheOutput=" + cache,
                                    "-Dmillrace.training-run=true")
                            .succeeded();
                    continue;
                }
                long launched = System.nanoTime();
                try (Child app = AzureApps.receive(
                        fromItsFolder,
                        settings,
                        "-XX:AOTCache=" + cache,
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-AOTReplayTraining")) {
                    app.awaitLine("runs on " + Stage.PARTITIONS + " of");
                    seconds.computeIfAbsent(fromItsFolder, unused -> new ArrayList<>())
                            .add((System.nanoTime() - launched) / 1e9);
                }
            }
        }
        List<Double> medians = seconds.values().stream()
                .map(all -> all.stream().sorted().toList().get(STARTS / 2))
                .toList();
        Bench.print(
                "Start: %.2f s with our pom, and %.2f s from the folder, which is %.0f%% of that.",
                medians.getFirst(), medians.getLast(), 100 * medians.getLast() / medians.getFirst());
    }

    /** The shop's orders pass through each binding in turn, with one function switched on at a time. */
    private static void bindings(int size, int count) throws Exception {
        try (Scratch scratch = Scratch.create();
                LocalHub hub = LocalHub.start(scratch.path().resolve("hub"), Map.of("orders", 4), HubOptions.DEFAULTS);
                CosmosServer cosmos = CosmosServer.start(scratch.path(), 0)) {
            Function<String, Child> only = function -> {
                Map<String, String> settings = new HashMap<>(Map.of(
                        "OrdersHub",
                        hub.connectionString(),
                        "AzureWebJobsStorage",
                        "file:" + scratch.path(),
                        "ShopCosmos",
                        cosmos.connectionString(),
                        "JAVA_TOOL_OPTIONS",
                        cosmos.trust(),
                        "SHOP_FOLDER",
                        scratch.path().toString(),
                        "MILLRACE_HTTP_PORT",
                        "0",
                        "MILLRACE_HTTP_KEY",
                        "key",
                        "MILLRACE_QUEUE_BATCH_SIZE",
                        "32",
                        "MILLRACE_QUEUE_REFILL_AT",
                        "32"));
                Stream.of("Place", "Accept", "Ship", "Find", "Libraries", "Sweep")
                        .forEach(name -> settings.put(
                                "AzureWebJobs_" + name + "_Disabled", Boolean.toString(!name.equals(function))));
                return AzureApps.folder("shop", settings);
            };
            Path parcels = scratch.path().resolve("queues/parcels");
            Path shipped = scratch.path().resolve("ship");
            try (Child app = only.apply("Place")) {
                String address = app.awaitLine("HTTP functions are at (.*)").group(1);
                time("HTTP to a hub", size, count, app, () -> post(address, size, count));
            }
            try (Child app = only.apply("Accept")) {
                app.awaitLine("accept reads");
                time(
                        "A hub to Cosmos DB and a queue",
                        size,
                        count,
                        app,
                        () -> until(() -> Folders.files(parcels).size() >= count));
            }
            try (Child app = only.apply("Ship")) {
                app.awaitLine("ship runs on");
                time(
                        "A queue in a folder",
                        100,
                        count,
                        app,
                        () -> until(() -> Files.exists(shipped)
                                && Files.readAllLines(shipped).size() >= 2 * count));
            }
        }
    }

    private static boolean post(String address, int size, int count) throws IOException {
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        return Parallel.all(
                        IntStream.range(0, count)
                                .<Callable<Integer>>mapToObj(id -> () -> http.send(
                                                HttpRequest.newBuilder(URI.create(address + "/api/orders?code=key"))
                                                        .POST(HttpRequest.BodyPublishers.ofString(
                                                                "{\"id\":\"%d\",\"customer\":\"c-%d\",\"note\":\"%s\"}"
                                                                        .formatted(
                                                                                id, id % 100, "x".repeat(size - 50))))
                                                        .build(),
                                                HttpResponse.BodyHandlers.discarding())
                                        .statusCode())
                                .toList(),
                        Parallel.pool("client", CLIENTS))
                .stream()
                .allMatch(status -> status == 202);
    }

    private static boolean until(Callable<Boolean> done) throws Exception {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(5));
        while (!done.call() && Instant.now().isBefore(deadline)) {
            Thread.sleep(200);
        }
        return done.call();
    }

    private static void time(String work, int size, int count, Child app, Callable<Boolean> run) throws Exception {
        long began = System.nanoTime();
        Duration before = app.handle().info().totalCpuDuration().orElseThrow();
        if (!run.call()) {
            throw new IllegalStateException(work + " did not all succeed:\n" + app.output());
        }
        Bench.print(
                "%-32s %,8d B  %,8.0f a second  %6.2f ms of CPU each, warm-up included",
                work,
                size,
                count * 1e9 / (System.nanoTime() - began),
                app.handle()
                                .info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .minus(before)
                                .toNanos()
                        / 1e6
                        / count);
    }
}
