package io.millrace.benchmarks.internal;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The cost of sending alone, through the client that outputs and {@code millrace send} use. */
@Command(
        name = "send",
        description = "CPU per event sent in keyed batches, beside the SDK's producer. About 4 minutes.")
final class SendBenchmark implements Callable<Integer> {
    @Mixin
    Stage.Links links = new Stage.Links();

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Stage.Link link : links.chosen) {
            MadeUpLog results = new MadeUpLog(200, 1, 0);
            try (Stage stage = Stage.of(link, results.asHub("results", Stage.PARTITIONS))) {
                Contest contest = new Contest("Sending 200 B, " + link, results);
                contest.sdk("G1", stage.main(Sender.class, "G1", "sdk"));
                contest.sdk("Parallel GC", stage.main(Sender.class, "Parallel", "sdk"));
                contest.millrace("G1", stage.main(Sender.class, "G1", "millrace"));
            }
        }
        return 0;
    }
}
