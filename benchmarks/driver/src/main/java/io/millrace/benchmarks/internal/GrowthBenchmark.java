package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Meter.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Whether an event costs more behind a longer backlog or among more partitions, and what a host costs with none. */
@Command(
        name = "growth",
        description = "Ten times the backlog, ten times the partitions, and an idle host, on Azurite. About 6 minutes.")
final class GrowthBenchmark implements Callable<Integer> {
    private static final long BACKLOG = 4_000_000;
    private static final int RUNS = 3;
    private static final Duration IDLE = Duration.ofMinutes(1);

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Azurite azurite = Azurite.start();
                Host host = new Host(Stage.PARTITIONS, azurite)) {
            double base = host.medianCost(BACKLOG);
            Bench.print("%n%d partitions, a backlog of %,d: %.2f CPU-s per million", Stage.PARTITIONS, BACKLOG, base);
            report("Ten times the backlog", host.cost(10 * BACKLOG), base);
            Bench.print("Idle: %.2f%% of a core", 100 * host.idleCores());
            host.process.close();
            try (Azurite another = Azurite.start();
                    Host wide = new Host(10 * Stage.PARTITIONS, another)) {
                report("Ten times the partitions", wide.medianCost(BACKLOG), base);
            }
        }
        return 0;
    }

    private static void report(String change, double cost, double base) {
        Bench.print("%s: %.2f, or %+.0f%%", change, cost, 100 * (cost / base - 1));
    }

    /** One warm process, which is given one backlog after another. */
    private static final class Host implements AutoCloseable {
        private final MadeUpLog log = new MadeUpLog(200, 100, 0);
        private final int partitions;
        private final Stage stage;
        private final Child process;

        Host(int partitions, Azurite azurite) throws IOException, InterruptedException {
            this.partitions = partitions;
            this.stage = Stage.of(Stage.Link.PLAIN, log.asHub("events", partitions));
            this.process = stage.function("receive", azurite.connectionString());
            process.awaitLine("runs on " + partitions + " of");
            // The first warms the JIT, and the next show it backlogs that end.
            cost(8 * BACKLOG);
            medianCost(BACKLOG);
        }

        double medianCost(long backlog) throws InterruptedException {
            double[] costs = new double[RUNS];
            for (int run = 0; run < RUNS; run++) {
                costs[run] = cost(backlog);
            }
            Arrays.sort(costs);
            return costs[RUNS / 2];
        }

        double cost(long backlog) throws InterruptedException {
            Sample from = Measurement.latest(process, sample -> true);
            log.grow(backlog / partitions);
            Sample to = Measurement.latest(process, sample -> sample.events() >= log.length() * partitions);
            return to.cpuPerMillionSince(from);
        }

        double idleCores() throws InterruptedException {
            Sample from = Measurement.latest(process, sample -> true);
            Sample to = Measurement.latest(process, sample -> sample.nanoTime() - from.nanoTime() >= IDLE.toNanos());
            return (double) (to.cpuNanos() - from.cpuNanos()) / (to.nanoTime() - from.nanoTime());
        }

        @Override
        public void close() throws IOException {
            process.close();
            stage.close();
        }
    }
}
