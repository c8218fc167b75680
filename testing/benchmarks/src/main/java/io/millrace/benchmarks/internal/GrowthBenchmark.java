package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Meter.Sample;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Whether an event costs more behind a longer backlog or among more partitions. */
@Command(
        name = "growth",
        description = "Ten times the backlog, and ten times the partitions, on Azurite. About 5 minutes.")
final class GrowthBenchmark implements Callable<Integer> {
    private static final long BACKLOG = 4_000_000;

    @Override
    public Integer call() throws IOException, InterruptedException {
        report("Ten times the partitions", steadyCost(Stage.PARTITIONS), steadyCost(10 * Stage.PARTITIONS));
        compareBacklogs();
        return 0;
    }

    private static double steadyCost(int partitions) throws IOException, InterruptedException {
        try (Azurite azurite = Azurite.start();
                Stage stage =
                        Stage.of(Stage.Link.PLAIN, MadeUpLog.endless(200, 100).asHub("events", partitions))) {
            return Measurement.of(stage.function("receive", azurite.connectionString()))
                    .medianCpu();
        }
    }

    /** One process is given one backlog after another. The first warms it. */
    private static void compareBacklogs() throws IOException, InterruptedException {
        MadeUpLog log = new MadeUpLog(200, 100, 0);
        try (Azurite azurite = Azurite.start();
                Stage stage = Stage.of(Stage.Link.PLAIN, log.asHub("events", Stage.PARTITIONS));
                Child process = stage.function("receive", azurite.connectionString())) {
            process.awaitLine("runs on " + Stage.PARTITIONS + " of");
            drain(8 * BACKLOG, log, process);
            double[] small = new double[5];
            for (int run = 0; run < small.length; run++) {
                small[run] = drain(BACKLOG, log, process);
            }
            Arrays.sort(small);
            report("Ten times the backlog", small[small.length / 2], drain(10 * BACKLOG, log, process));
        }
    }

    private static double drain(long backlog, MadeUpLog log, Child process) throws InterruptedException {
        Sample from = Measurement.latest(process, sample -> true);
        log.grow(backlog / Stage.PARTITIONS);
        return Measurement.latest(process, sample -> sample.events() >= log.length() * Stage.PARTITIONS)
                .cpuPerMillionSince(from);
    }

    private static void report(String change, double before, double after) {
        Bench.print(
                "%s: from %.2f to %.2f CPU-s per million, or %+.0f%%",
                change, before, after, 100 * (after / before - 1));
    }
}
