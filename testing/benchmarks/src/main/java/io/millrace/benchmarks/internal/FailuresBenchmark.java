package io.millrace.benchmarks.internal;

import io.millrace.common.internal.Words;
import io.millrace.simulation.internal.FailureMix;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each {@link FailureMix} in simulated time. */
@Command(
        name = "failures",
        description = "How soon bad events, outages and bad deploys end by themselves, and at what cost.")
final class FailuresBenchmark implements Callable<Integer> {
    @Option(names = "--seed", description = "Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Override
    public Integer call() {
        Bench.print("Seed %d. Four partitions, one host, calls of 10 ms, default settings.%n", seed);
        Bench.print(
                "| Mix | Ordering | Time to drain | Letters | Good events among them | Out of order |\n|---|---|---|---|---|---|");
        int broken = 0;
        for (FailureMix mix : FailureMix.all()) {
            FailureMix.Result result = mix.run(seed);
            Bench.print(
                    "| %s | %s | %s | %,d | %,d | %d |",
                    mix.name(),
                    mix.ordering(),
                    result.drainTime().map(Words::rounded).orElse("never"),
                    result.letters(),
                    result.goodLetters(),
                    result.outOfOrder());
            result.violations().stream().limit(3).forEach(violation -> Bench.print("%s", violation));
            broken += result.violations().size();
        }
        return broken == 0 ? 0 : 1;
    }
}
