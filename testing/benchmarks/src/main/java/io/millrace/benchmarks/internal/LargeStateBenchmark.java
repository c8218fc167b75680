package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Meter.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows what an event costs as state on disk grows. Keys are chosen evenly, so hardly any is found on the heap. */
@Command(
        name = "large-state",
        description =
                "1 GB and then 10 GB of state on a heap of 256 MB, with RocksDB. About 10 minutes, and 45 GB of disk.")
final class LargeStateBenchmark implements Callable<Integer> {
    private static final int PARTITIONS = 4;
    private static final int MEASURED_EVENTS = 1_000_000;

    @Option(names = "--gigabytes", split = ",", description = "The sizes (default: 1,10).")
    List<Integer> sizes = List.of(1, 10);

    @Option(names = "--java-option", description = "One more for the app's process, as for a profiler.")
    List<String> javaOptions = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Bench.print("%4s %18s %16s", "GB", "CPU-s per million", "events a second");
        for (int gigabytes : sizes) {
            try (LargeStage stage =
                    new LargeStage(PARTITIONS, gigabytes * LargeStage.KEYS_IN_A_GIGABYTE / PARTITIONS)) {
                Child app = stage.start(
                        JournaledApp.JAR_WITH_ROCKSDB,
                        Map.of(),
                        Stream.concat(Stream.of("-Xmx256m"), javaOptions.stream())
                                .toArray(String[]::new));
                Sample filled = stage.awaitDrained(app);
                stage.log.grow(MEASURED_EVENTS / PARTITIONS);
                Sample last = stage.awaitDrained(app);
                Bench.print(
                        "%4d %18.1f %,16.0f",
                        gigabytes,
                        last.cpuPerMillionSince(filled),
                        1e9 * MEASURED_EVENTS / (last.nanoTime() - filled.nanoTime()));
                app.lines().stream()
                        .filter(line -> line.contains(" WARN ") || line.contains(" ERROR "))
                        .limit(10)
                        .forEach(line -> Bench.print("     %s", line));
            }
        }
        return 0;
    }
}
