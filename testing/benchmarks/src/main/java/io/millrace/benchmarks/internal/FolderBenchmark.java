package io.millrace.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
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
    private static final int OCCURRENCES = 15;

    /** As Base64, this nearly fills a queue's message. */
    private static final int LARGEST_MESSAGE = 45_000;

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

    /** From launch until it has reached its hub and its store, each with the cache that its image would have. */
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
                    app.awaitLine("reads the consumer group");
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
                settings.put("SWEEP_SCHEDULE", "* * * * * *");
                Stream.of("Place", "Accept", "Ship", "Find", "Libraries", "Sweep")
                        .forEach(name -> settings.put(
                                "AzureWebJobs_" + name + "_Disabled", Boolean.toString(!name.equals(function))));
                return AzureApps.folder("shop", settings);
            };
            Path parcels = scratch.path().resolve("queues/parcels");
            Path shipped = scratch.path().resolve("ship");
            try (Child app = only.apply("Place")) {
                String address = app.awaitLine("HTTP functions are at (.*)").group(1);
                time("HTTP to a hub", size, count, app, () -> allGet(202, count, id -> order(address, id, size)));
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
            try (Child app = only.apply("Find")) {
                String address = app.awaitLine("HTTP functions are at (.*)").group(1);
                time(
                        "HTTP with a Cosmos DB input",
                        size,
                        count / 10,
                        app,
                        () -> allGet(
                                200,
                                count / 10,
                                id -> HttpRequest.newBuilder(
                                                URI.create(address + "/api/orders/c-" + id % 100 + "/" + id))
                                        .build()));
            }
            int messageSize = Math.min(size, LARGEST_MESSAGE);
            for (Path parcel : Folders.files(parcels)) {
                Files.write(
                        parcel,
                        Base64.getEncoder().encode("x".repeat(messageSize).getBytes(UTF_8)));
            }
            try (Child app = only.apply("Ship")) {
                app.awaitLine("ship runs on");
                time(
                        "A queue in a folder",
                        messageSize,
                        count,
                        app,
                        () -> until(() -> Files.exists(shipped)
                                && Files.readAllLines(shipped).size() >= 2 * count));
            }
            if (size == messageSize) {
                try (Child app = only.apply("Sweep")) {
                    Path swept = scratch.path().resolve("sweep");
                    until(() -> Files.exists(swept));
                    time(
                            "A timer, with the idle second",
                            0,
                            OCCURRENCES,
                            app,
                            () -> until(() -> Files.readAllLines(swept).size() > 2 * OCCURRENCES));
                }
            }
        }
    }

    private static HttpRequest order(String address, int id, int size) {
        return HttpRequest.newBuilder(URI.create(address + "/api/orders?code=key"))
                .POST(HttpRequest.BodyPublishers.ofString("{\"id\":\"%d\",\"customer\":\"c-%d\",\"note\":\"%s\"}"
                        .formatted(id, id % 100, "x".repeat(size - 50))))
                .build();
    }

    private static boolean allGet(int status, int count, IntFunction<HttpRequest> request) throws IOException {
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        return Parallel.all(
                        IntStream.range(0, count)
                                .<Callable<Integer>>mapToObj(
                                        id -> () -> http.send(request.apply(id), HttpResponse.BodyHandlers.discarding())
                                                .statusCode())
                                .toList(),
                        Parallel.pool("client", CLIENTS))
                .stream()
                .allMatch(answer -> answer == status);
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
