package io.millrace.benchmarks.internal.scaling;

import io.millrace.benchmarks.internal.scaling.Model.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Instance time and waiting, for each rule on each trace. */
@Command(
        name = "scaling",
        description = "The scaling policy beside models of KEDA and Azure Functions, in a simulation. Under a minute.")
public final class ScalingBenchmark implements Callable<Integer> {
    private static final List<Integer> THRESHOLDS =
            List.of(32, 64, 100, 150, 250, 500, 1000, 2500, 5000, 10_000, 25_000);
    private static final String ROW = "%-17s %-26s %16s %12s %11s%n";

    private record Result(String rule, Outcome outcome) {}

    @Option(
            names = "--csv",
            paramLabel = "FILE",
            description = "Rows of a time and a rate in events a second, in place of the built-in traces.")
    @Nullable
    Path csv;

    @Option(names = "--speed-up", paramLabel = "N", description = "Play the file this many times faster.")
    double speedUp = 1;

    @Option(names = "--peak", paramLabel = "RATE", description = "Scale the file's rates so that this is the highest.")
    @Nullable
    Double peak;

    @Option(names = "--plot", paramLabel = "FILE", description = "Where to write the plot (default: ${DEFAULT-VALUE}).")
    Path plot = Path.of(System.getProperty("checkout", "."), "testing/benchmarks/target/scaling.svg");

    @Override
    public Integer call() throws IOException {
        List<Trace> traces = csv == null
                ? Trace.standard()
                : List.of(Trace.fromCsv(csv, speedUp, peak == null ? OptionalDouble.empty() : OptionalDouble.of(peak)));
        System.out.printf(ROW, "trace", "rule", "instance-seconds", "x the least", "p99 wait s");
        StringBuilder charts = new StringBuilder();
        for (int i = 0; i < traces.size(); i++) {
            charts.append(compare(traces.get(i), i * Chart.HEIGHT));
        }
        Files.writeString(
                plot,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s'><rect width='100%%' height='100%%' fill='white'/>%s</svg>\n"
                        .formatted(
                                Integer.toString(2 * Chart.WIDTH),
                                Integer.toString(traces.size() * Chart.HEIGHT),
                                charts));
        System.out.println("The plot is in " + plot);
        return 0;
    }

    /** Prints a trace's rows, and gives its two charts. */
    private static String compare(Trace trace, int top) {
        Result ours = new Result("Millrace", Model.run(trace, new MillraceRule()));
        List<Result> keda = THRESHOLDS.parallelStream()
                .map(threshold -> new Result("KEDA, " + threshold, Model.run(trace, new KedaRule(threshold))))
                .toList();
        List<Result> functions = THRESHOLDS.parallelStream()
                .map(threshold -> new Result("Functions, " + threshold, Model.run(trace, new FunctionsRule(threshold))))
                .toList();
        List<Result> defaults = List.of(
                keda.get(THRESHOLDS.indexOf(KedaRule.DEFAULT_THRESHOLD)),
                functions.get(THRESHOLDS.indexOf(FunctionsRule.DEFAULT_THRESHOLD)));
        Outcome cheaper = defaults.stream()
                .map(Result::outcome)
                .min(Comparator.comparingDouble(Outcome::instanceSeconds))
                .orElseThrow();
        List<Result> better = Stream.concat(keda.stream(), functions.stream())
                .filter(rival ->
                        rival.outcome().instanceSeconds() < ours.outcome().instanceSeconds()
                                && rival.outcome().p99Wait() < ours.outcome().p99Wait())
                .toList();

        print(trace, ours, "");
        defaults.forEach(rival -> print(trace, rival, " (default)"));
        better.forEach(rival -> print(trace, rival, " (tuned)"));
        System.out.printf(
                Locale.ROOT,
                "%17s %.0f%% of the cheaper default's instance time, with a p99 wait of %.1f s beside its %.1f s. %d of %d thresholds beat it on both.%n%n",
                "",
                100 * ours.outcome().instanceSeconds() / cheaper.instanceSeconds(),
                ours.outcome().p99Wait(),
                cheaper.p99Wait(),
                better.size(),
                2 * THRESHOLDS.size());

        double dearest = Stream.concat(keda.stream(), functions.stream())
                .mapToDouble(rival -> rival.outcome().instanceSeconds())
                .max()
                .orElseThrow();
        Chart overTime = new Chart(
                trace.name() + ": instances",
                0,
                trace.seconds(),
                ScalingBenchmark::seconds,
                Stream.concat(Stream.of(ours), defaults.stream())
                        .map(result -> overTime(trace, result))
                        .toList());
        Chart tradeOff = new Chart(
                trace.name() + ": p99 wait (s) by instance time",
                0,
                Math.max(dearest, ours.outcome().instanceSeconds()),
                ScalingBenchmark::seconds,
                List.of(
                        dots("Millrace", List.of(ours)),
                        dots("KEDA, any threshold", keda),
                        dots("Functions, any threshold", functions)));
        return overTime.svg(0, top) + tradeOff.svg(Chart.WIDTH, top);
    }

    private static void print(Trace trace, Result result, String note) {
        Outcome outcome = result.outcome();
        System.out.printf(
                ROW,
                trace.name(),
                result.rule() + note,
                String.format(Locale.ROOT, "%,.0f", outcome.instanceSeconds()),
                String.format(Locale.ROOT, "%,.2f", outcome.instanceSeconds() / outcome.leastPossible()),
                String.format(Locale.ROOT, "%.1f", outcome.p99Wait()));
    }

    private static Chart.Line overTime(Trace trace, Result result) {
        double[] instances = result.outcome().instances();
        return new Chart.Line(
                result.rule(),
                IntStream.range(0, instances.length)
                        .mapToDouble(i -> i * trace.seconds() / instances.length)
                        .toArray(),
                instances,
                false);
    }

    private static Chart.Line dots(String name, List<Result> results) {
        return new Chart.Line(
                name,
                results.stream()
                        .mapToDouble(result -> result.outcome().instanceSeconds())
                        .toArray(),
                results.stream()
                        .mapToDouble(result -> result.outcome().p99Wait())
                        .toArray(),
                true);
    }

    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, "%,.0f s", seconds);
    }
}
