package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Meter.Sample;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Whether an event costs more behind a longer backlog or among more partitions, and what a host costs with none. */
@Command(
        name = "growth",
        description = "Ten times the backlog, ten times the partitions, and an idle host, on Azurite. About 7 minutes.")
final class GrowthBenchmark implements Callable<Integer> {
    private static final long BACKLOG = 4_000_000;
    private static final Duration IDLE_WINDOW = Duration.ofMinutes(1);

    @Override
    public Integer call() throws IOException, InterruptedException {
        // Its function has no meter. It stands by meanwhile, since its JIT takes minutes to settle on so little work.
        try (Azurite azurite = Azurite.start();
                Stage stage =
                        Stage.of(Stage.Link.PLAIN, new MadeUpLog(200, 100, 10).asHub("events", Stage.PARTITIONS));
                Child idle = stage.function("journaled", azurite.connectionString())) {
            idle.awaitLine("runs on " + Stage.PARTITIONS + " of");
            Instant started = Instant.now();
            Duration atStart = cpu(idle);

            report("Ten times the partitions", steadyCost(Stage.PARTITIONS), steadyCost(10 * Stage.PARTITIONS));
            compareBacklogs();

            Duration settling = Duration.between(started, Instant.now());
            Duration settled = cpu(idle);
            Thread.sleep(IDLE_WINDOW);
            Bench.print(
                    "An idle host: %.2f%% of a core in its first %d s, and %.2f%% in the next %d s",
                    percent(settled.minus(atStart), settling),
                    settling.toSeconds(),
                    percent(cpu(idle).minus(settled), IDLE_WINDOW),
                    IDLE_WINDOW.toSeconds());
        }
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

    private static Duration cpu(Child process) {
        return process.handle().info().totalCpuDuration().orElseThrow();
    }

    private static double percent(Duration cpu, Duration of) {
        return 100.0 * cpu.toNanos() / of.toNanos();
    }
}
