package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** What a host costs while no event comes. It is told as a series, since the JIT takes many minutes over so little work. */
@Command(name = "idle", description = "The CPU of a host that has no events, on Azurite. About 20 minutes.")
final class IdleBenchmark implements Callable<Integer> {
    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final int WINDOWS = 4;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Azurite azurite = Azurite.start();
                Stage stage =
                        Stage.of(Stage.Link.PLAIN, new MadeUpLog(200, 100, 10).asHub("events", Stage.PARTITIONS));
                // This function has no meter, whose own work would count.
                Child host = stage.function("journaled", azurite.connectionString())) {
            host.awaitLine("runs on " + Stage.PARTITIONS + " of");
            for (int window = 0; window < WINDOWS; window++) {
                Duration before = cpu(host);
                Thread.sleep(WINDOW);
                Bench.print(
                        "Minutes %d to %d: %.2f%% of a core",
                        window * WINDOW.toMinutes(),
                        (window + 1) * WINDOW.toMinutes(),
                        100.0 * cpu(host).minus(before).toNanos() / WINDOW.toNanos());
            }
        }
        return 0;
    }

    private static Duration cpu(Child process) {
        return process.handle().info().totalCpuDuration().orElseThrow();
    }
}
