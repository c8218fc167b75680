package io.millrace.benchmarks.internal;

import io.millrace.simulation.internal.RandomRun;
import io.millrace.simulation.internal.Simulation;
import io.millrace.simulation.internal.StateRun;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs many seeds of the simulation. */
@Command(name = "simulate", description = "Check the promises under seeded faults.")
final class SimulateCommand implements Callable<Integer> {
    private static final int MAX_SHOWN = 10;

    enum Safeguard {
        FENCE,
        DRAIN,
        DECLARED_FUNCTIONS
    }

    @Option(names = "--seeds", description = "How many to run, from 0 (default: 10000).")
    long seeds = 10_000;

    @Option(names = "--seed", description = "Replay this one alone.")
    @Nullable
    Long seed;

    @Option(names = "--without", description = "Take away one of ${COMPLETION-CANDIDATES}, to see the checker object.")
    @Nullable
    Safeguard without;

    @Option(names = "--state", description = "Check state, timers, windows and outputs that take effect once.")
    boolean state;

    @Option(
            names = "--shortcut",
            description = "With --state, put in one of ${COMPLETION-CANDIDATES}, to see the checker object.")
    StateRun.Shortcut shortcut = StateRun.Shortcut.NONE;

    @Override
    public Integer call() {
        List<RandomRun.Result> results = (seed == null ? LongStream.range(0, seeds) : LongStream.of(seed))
                .parallel()
                .mapToObj(each -> state ? StateRun.run(each, shortcut) : RandomRun.run(each, this::sabotage))
                .toList();
        Map<String, Integer> happenings = new TreeMap<>();
        results.forEach(
                result -> result.happenings().forEach((what, count) -> happenings.merge(what, count, Integer::sum)));
        happenings.forEach((what, count) -> Bench.print("%,10d  %s", count, what));
        List<RandomRun.Result> broken = results.stream()
                .filter(result -> !result.violations().isEmpty())
                .toList();
        broken.stream()
                .limit(MAX_SHOWN)
                .forEach(result -> result.violations().stream()
                        .limit(seed == null ? 1 : MAX_SHOWN)
                        .forEach(violation -> Bench.print("Seed %d: %s", result.seed(), violation)));
        Bench.print(
                "%,d seeds, %,d with a broken promise.%s",
                results.size(),
                broken.size(),
                broken.isEmpty()
                        ? ""
                        : " Replay one with 'bin/bench simulate " + (state ? "--state " : "") + "--seed N'.");
        return broken.isEmpty() ? 0 : 1;
    }

    private void sabotage(Simulation sim) {
        sim.store.checkpointsAreUnconditional = without == Safeguard.FENCE;
        sim.store.membersHideTheirFunctions = without == Safeguard.DECLARED_FUNCTIONS;
        sim.drainTime = without == Safeguard.DRAIN ? Duration.ZERO : sim.drainTime;
    }
}
