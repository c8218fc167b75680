package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Meter.Sample;
import io.millrace.testing.internal.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** What {@code @ExactlyOnce} takes from a function that inserts batches of 100. The two take turns, since the disk's pace drifts. */
@Command(
        name = "database",
        description =
                "Rows a second into PostgreSQL, with and without @ExactlyOnce. It needs initdb on the PATH. About 4 minutes.")
final class DatabaseBenchmark implements Callable<Integer> {
    private static final int ROUNDS = 2;
    private static final int WARM_UP = 50;
    private static final int MEASURED = 30;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create();
                Postgres database = new Postgres(scratch.path());
                LocalHub hub = MadeUpLog.serve(4, 200, 100)) {
            double plain = 0;
            double once = 0;
            for (int round = 0; round < ROUNDS; round++) {
                plain += rowsPerSecond(
                                "plain-load", database, hub, scratch.path().resolve("plain-" + round))
                        / ROUNDS;
                once += rowsPerSecond("once-load", database, hub, scratch.path().resolve("once-" + round)) / ROUNDS;
            }
            Bench.print("@ExactlyOnce keeps %.0f%% of the throughput.", 100 * once / plain);
        }
        return 0;
    }

    /** The meter prints twice a second. */
    private static double rowsPerSecond(String function, Postgres database, LocalHub hub, Path store)
            throws InterruptedException {
        database.execute("DROP TABLE IF EXISTS bodies; CREATE TABLE bodies (body text); CHECKPOINT");
        try (Child app = JournaledApp.startFrom(
                JournaledApp.JAR_WITH_JDBC,
                function,
                hub.connectionString(),
                "file:" + store,
                Map.of("QUARKUS_DATASOURCE_JDBC_URL", database.url()),
                "-Xmx1g")) {
            app.awaitLine("^meter \\d+ [1-9]");
            Sample from = Measurement.sample(app, WARM_UP);
            Sample to = Measurement.sample(app, WARM_UP + MEASURED);
            double rate = (to.events() - from.events()) * 1e9 / (to.nanoTime() - from.nanoTime());
            Bench.print("%-12s %,9.0f rows a second", function, rate);
            return rate;
        }
    }
}
