package io.millrace.benchmarks.internal;

import io.millrace.benchmarks.internal.scaling.ScalingBenchmark;
import io.millrace.common.internal.Failures;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code bin/bench} command. */
@Command(
        name = "bench",
        description =
                "With no command, runs every benchmark, in about an hour and a half. The soak is not one of them.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            ReceiveBenchmark.class,
            JsonBenchmark.class,
            SendBenchmark.class,
            LatencyBenchmark.class,
            GrowthBenchmark.class,
            IdleBenchmark.class,
            ParallelBenchmark.class,
            RebalanceBenchmark.class,
            ColdStartBenchmark.class,
            FolderBenchmark.class,
            HubSizeBenchmark.class,
            ScalingBenchmark.class,
            SimulateCommand.class,
            FailuresBenchmark.class,
            LettersBenchmark.class,
            CommitsBenchmark.class,
            PassingBenchmark.class,
            DatabaseBenchmark.class,
            MovesBenchmark.class,
            LargeStateBenchmark.class,
            Soak.class
        })
public final class Bench implements Callable<Integer> {
    private Bench() {}

    @Override
    public Integer call() {
        int worst = 0;
        for (String name : commandLine().getSubcommands().keySet()) {
            if (!name.equals("soak")) {
                print("%n== %s", name);
                worst = Math.max(worst, commandLine().execute(name));
            }
        }
        return worst;
    }

    public static void main(String[] arguments) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        printMachine();
        System.exit(commandLine().execute(arguments));
    }

    private static CommandLine commandLine() {
        return new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(
                            failure instanceof IllegalArgumentException
                                    ? Failures.message(failure)
                                    : Failures.trace(failure));
                    return 1;
                });
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private static void printMachine() {
        print(
                "Java %s on %d cores, %s %s",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"));
    }
}
