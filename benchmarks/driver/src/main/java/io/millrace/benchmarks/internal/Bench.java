package io.millrace.benchmarks.internal;

import io.millrace.benchmarks.internal.scaling.ScalingBenchmark;
import io.millrace.engine.internal.Failures;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code bin/bench} command. */
@Command(
        name = "bench",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            ReceiveBenchmark.class,
            ParallelBenchmark.class,
            RebalanceBenchmark.class,
            ColdStartBenchmark.class,
            HubSizeBenchmark.class,
            ScalingBenchmark.class,
            SimulateCommand.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        System.exit(new CommandLine(new Bench())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(
                            failure instanceof IllegalArgumentException
                                    ? Failures.message(failure)
                                    : Failures.trace(failure));
                    return 1;
                })
                .execute(arguments));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    static void printMachine() {
        print(
                "Java %s on %d cores, %s %s",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"));
    }
}
