package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Delays;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** How long an event waits between its arrival at the hub and its call, under a load that both sides keep up with. */
@Command(
        name = "latency",
        description = "From the hub to the handler at 10,000 events a second, beside the SDK. About 5 minutes.")
final class LatencyBenchmark implements Callable<Integer> {
    private static final int EVENTS_PER_MILLISECOND = 10;
    private static final int WINDOWS = 3;

    @Mixin
    Stage.Links links = new Stage.Links();

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Stage.Link link : links.chosen) {
            Bench.print("%n%-28s %10s %20s %18s", "10,000 events/s, " + link, "p50, ms", "p99, ms", "CPU, % of a core");
            measure("SDK", link, stage -> stage.main(SdkHost.class, "G1", "latency"));
            measure("Millrace", link, stage -> stage.function("latency"));
        }
        return 0;
    }

    private static void measure(String client, Stage.Link link, Function<Stage, Child> start)
            throws IOException, InterruptedException {
        try (Stage stage = new Stage(
                        link,
                        (options, folder) -> LocalHub.start(folder, Map.of("events", Stage.PARTITIONS), options));
                ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor()) {
            load.scheduleAtFixedRate(() -> send(stage.hub), 0, 1, TimeUnit.MILLISECONDS);
            Child process = start.apply(stage);
            Measurement steady = Measurement.of(process);
            List<Delays.Window> last = process.lines().reversed().stream()
                    .flatMap(line -> Delays.Window.parse(line).stream())
                    .limit(WINDOWS)
                    .toList();
            double[] medians = milliseconds(last, Delays.Window::median);
            double[] tails = milliseconds(last, Delays.Window::p99);
            Bench.print(
                    "  %-26s %10.2f %8.2f (%.2f-%.2f) %18.0f",
                    client,
                    medians[WINDOWS / 2],
                    tails[WINDOWS / 2],
                    tails[0],
                    tails[WINDOWS - 1],
                    steady.medianCpu() * EVENTS_PER_MILLISECOND / 10);
        }
    }

    private static void send(LocalHub hub) {
        for (int i = 0; i < EVENTS_PER_MILLISECOND; i++) {
            hub.send("events", null, Delays.bodySentNow(200));
        }
    }

    private static double[] milliseconds(List<Delays.Window> windows, ToLongFunction<Delays.Window> micros) {
        return windows.stream()
                .mapToDouble(window -> micros.applyAsLong(window) / 1e3)
                .sorted()
                .toArray();
    }
}
