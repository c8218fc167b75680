package io.millrace.benchmarks.internal;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The cost of getting events to a handler that does nothing. */
@Command(
        name = "receive",
        description = "CPU per event of the whole host, beside EventProcessorClient at its best. About 13 minutes.")
final class ReceiveBenchmark implements Callable<Integer> {
    @Option(names = "--sizes", split = ",", description = "Body sizes in bytes (default: 200,1024).")
    List<Integer> sizes = List.of(200, 1024);

    @Mixin
    Stage.Links links = new Stage.Links();

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Stage.Link link : links.chosen) {
            for (int size : sizes) {
                try (Stage stage = Stage.of(link, MadeUpLog.endless(size, 100).asHub("events", Stage.PARTITIONS))) {
                    Contest contest = new Contest("Receiving %d B, %s".formatted(size, link), null);
                    // The settings that have been seen to do best.
                    contest.sdk("prefetch 500, batch 100, G1", stage.main(SdkHost.class, "G1", "receive", 500, 100));
                    contest.sdk("prefetch 2000, batch 500, G1", stage.main(SdkHost.class, "G1", "receive", 2000, 500));
                    contest.sdk(
                            "prefetch 2000, batch 500, Parallel GC",
                            stage.main(SdkHost.class, "Parallel", "receive", 2000, 500));
                    contest.millrace("defaults", stage.function("receive"));
                    if (link == Stage.Link.TLS && size == sizes.getFirst()) {
                        contest.millrace("Azure's annotations, with our pom", stage.azureFunction(false));
                        contest.millrace("Azure's annotations, from the folder", stage.azureFunction(true));
                    }
                }
            }
        }
        return 0;
    }
}
