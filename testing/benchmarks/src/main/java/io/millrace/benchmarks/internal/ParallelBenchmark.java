package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** How many events a second one partition gives a function that blocks. */
@Command(
        name = "parallel",
        description = "A blocking 10 ms function on one partition with 5,000 keys, beside the SDK. About 2 minutes.")
final class ParallelBenchmark implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        try (LocalHub hub = MadeUpLog.serve(1, 200, 5000);
                Scratch storage = Scratch.create()) {
            Measurement sdk = report(
                    "SDK", SdkHost.start(Map.of("MILLRACE_CONNECTION", hub.connectionString()), List.of(), "parallel"));
            Measurement ours = report(
                    "Millrace, Ordering.KEY",
                    JournaledApp.start("parallel", hub.connectionString(), "file:" + storage.path(), Map.of()));
            Bench.print(
                    "Millrace handles %.0f times as many events a second.",
                    ours.eventsPerSecond() / sdk.eventsPerSecond());
            return ours.faults() + sdk.faults() == 0 ? 0 : 1;
        }
    }

    private static Measurement report(String client, Child process) throws InterruptedException {
        Measurement result = Measurement.of(process);
        Bench.print(
                "%-24s %,8.0f events/s, %d out of order or overlapping within a key",
                client, result.eventsPerSecond(), result.faults());
        return result;
    }
}
