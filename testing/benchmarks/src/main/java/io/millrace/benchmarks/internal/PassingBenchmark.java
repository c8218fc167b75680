package io.millrace.benchmarks.internal;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** What an event costs that {@code when} passes over, beside one that a batch function gets and ignores. */
@Command(
        name = "when",
        description = "CPU for each event that a property's 'when' passes over, beside receiving it. About 2 minutes.")
final class PassingBenchmark implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Stage stage = Stage.of(
                Stage.Link.PLAIN, MadeUpLog.endless(200, 100).withRareEvents().asHub("events", Stage.PARTITIONS))) {
            double received = Measurement.of(stage.function("receive")).medianCpu();
            double passed = Measurement.of(stage.function("passing")).medianCpu();
            Bench.print(
                    "CPU-s per million: %.2f received, %.2f passed over, which is %.2f times as much.",
                    received, passed, passed / received);
        }
        return 0;
    }
}
