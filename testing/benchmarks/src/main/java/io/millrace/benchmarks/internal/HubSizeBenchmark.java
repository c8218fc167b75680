package io.millrace.benchmarks.internal;

import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.log.FileLog;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whether the local hub minds how much it holds. */
@Command(
        name = "hub-size",
        description =
                "The local hub's start, seek and memory, with some events and with ten times as many. About 2 minutes, and 6 GB of disk.")
final class HubSizeBenchmark implements Callable<Integer> {
    private static final int PARTITIONS = 4;
    private static final int BATCH = 500;
    private static final int SEEKS = 41;
    private static final int CREDIT = 5000;
    private static final Duration SPAN = Duration.ofHours(24);

    @Option(names = "--events", description = "Of 1 KB, in the smaller hub (default: 500000).")
    int events = 500_000;

    @Override
    public Integer call() throws IOException {
        Bench.print(
                "%12s %8s %9s %18s %26s", "events", "GB", "start, s", "seek by time, ms", "RSS MB after reading all");
        for (int count : List.of(events, 10 * events)) {
            try (Scratch scratch = Scratch.create()) {
                Instant first = Instant.now().minus(SPAN);
                long bytes = fill(scratch.path(), count / PARTITIONS, first);
                measure(scratch.path(), count / PARTITIONS, bytes, first);
            }
        }
        return 0;
    }

    private static long fill(Path folder, int perPartition, Instant first) throws IOException {
        LocalHub.start(folder, Map.of("events", PARTITIONS), HubOptions.DEFAULTS)
                .close();
        List<WireEvent> batch =
                Collections.nCopies(BATCH, new WireEvent(EventEncoder.event(null, new byte[1024], null, Map.of())));
        long bytes = 0;
        for (int partition = 0; partition < PARTITIONS; partition++) {
            try (FileLog log = new FileLog(folder.resolve("events/" + partition))) {
                for (int written = 0; written < perPartition; written += BATCH) {
                    log.append(
                            batch, null, first.plus(SPAN.multipliedBy(written).dividedBy(perPartition)));
                }
                bytes += Long.parseLong(log.properties().lastOffset());
            }
        }
        return bytes;
    }

    private static void measure(Path folder, int perPartition, long bytes, Instant first) {
        long launched = System.nanoTime();
        try (Child hub = Child.java(
                        Map.of(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-jar",
                        Child.inProject("cli/target/millrace-cli.jar"),
                        "hub",
                        "--dir",
                        folder.toString(),
                        "--port",
                        "0");
                EventLoop loop = new EventLoop()) {
            String connection = hub.awaitLine("^MILLRACE_CONNECTION=(.*)").group(1);
            double start = (System.nanoTime() - launched) / 1e9;
            HubClient client = new HubClient(
                    loop, ConnectionString.parse("hub", connection), ClientOptions.named("bench", Access.DEFAULT));
            double[] seeks = IntStream.range(0, SEEKS)
                    .mapToDouble(i -> {
                        long asked = System.nanoTime();
                        read(
                                loop,
                                client,
                                "0",
                                StartPosition.fromTime(
                                        first.plus(SPAN.multipliedBy(i).dividedBy(SEEKS + 1))),
                                1);
                        return (System.nanoTime() - asked) / 1e6;
                    })
                    .sorted()
                    .toArray();
            IntStream.range(0, PARTITIONS)
                    .forEach(partition ->
                            read(loop, client, Integer.toString(partition), StartPosition.OLDEST, perPartition));
            Bench.print(
                    "%,12d %8.1f %9.2f %18.1f %26d",
                    perPartition * PARTITIONS, bytes / 1e9, start, seeks[SEEKS / 2], Measurement.resident(hub));
        }
    }

    private static void read(EventLoop loop, HubClient client, String partition, StartPosition start, int count) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        CompletableFuture<Subscription> link = new CompletableFuture<>();
        loop.execute(() -> link.complete(client.subscribe(
                new Subscription.Request("events", "$Default", partition, start, true), new Subscription.Listener() {
                    private int left = count;

                    @Override
                    public void opened() {
                        link.join().request(Math.min(count, CREDIT));
                    }

                    @Override
                    public void received(List<WireEvent> events) {
                        left -= events.size();
                        if (left > 0) {
                            link.join().request(events.size());
                        } else {
                            link.join().close();
                            done.complete(null);
                        }
                    }

                    @Override
                    public void failed(HubException failure) {
                        done.completeExceptionally(failure);
                    }
                })));
        done.join();
    }
}
