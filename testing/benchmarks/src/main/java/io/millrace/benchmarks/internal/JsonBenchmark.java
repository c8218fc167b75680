package io.millrace.benchmarks.internal;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The path that most functions take: read JSON, and send a result under the event's key. */
@Command(
        name = "json",
        description = "One JSON event a call with a keyed output, beside the SDK at its best. About 7 minutes.")
final class JsonBenchmark implements Callable<Integer> {
    @Option(names = "--keys", description = "How many there are (default: 100000).")
    int keys = 100_000;

    @Mixin
    Stage.Links links = new Stage.Links();

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Stage.Link link : links.chosen) {
            MadeUpLog results = new MadeUpLog(200, 1, 0);
            try (Stage stage = Stage.of(
                    link,
                    MadeUpLog.endless(200, keys).asHubWithKeysInPlace("events", Stage.PARTITIONS),
                    results.asHub("results", Stage.PARTITIONS))) {
                Contest contest = new Contest("JSON in, keyed event out, " + link, results);
                contest.sdk(
                        "batch 4000, a send for each key, Parallel GC",
                        stage.main(SdkRelay.class, "Parallel", "by-key", 4000));
                contest.sdk(
                        "batch 500, buffered producer, Parallel GC",
                        stage.main(SdkRelay.class, "Parallel", "buffered", 500));
                contest.sdk("batch 500, buffered producer, G1", stage.main(SdkRelay.class, "G1", "buffered", 500));
                contest.millrace("defaults", stage.function("convert"));
            }
        }
        return 0;
    }
}
