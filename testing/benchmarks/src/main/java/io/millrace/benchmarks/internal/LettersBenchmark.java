package io.millrace.benchmarks.internal;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.store.internal.Parallel;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times what operators and hosts do beside few dead letters, and beside many. */
@Command(
        name = "letters",
        description = "Status, the first page of a list and a host's start, with 1,000 and 1,000,000 dead letters.")
final class LettersBenchmark implements Callable<Integer> {
    private static final String HEAP = "-Xmx128m";
    private static final int RUNS = 5;

    @Option(
            names = "--letters",
            description = "The larger number (default: ${DEFAULT-VALUE}). Each takes about 8 KB of disk.")
    int many = 1_000_000;

    @Override
    public Integer call() throws IOException {
        try (Scratch scratch = Scratch.create();
                LocalHub hub = LocalHub.start(
                        scratch.path().resolve("hub"), Map.of("events", 4), HubOptions.DEFAULTS.withPort(0))) {
            String storage = "file:" + scratch.path().resolve("storage");
            Map<String, String> settings =
                    Map.of("MILLRACE_CONNECTION", hub.connectionString(), "MILLRACE_STORAGE", storage);
            DeadLetters letters = new AppRecords(
                            Stores.open(Settings.of(settings), Access.DEFAULT), "millrace-benchmark-app")
                    .deadLetters("receive");
            Bench.print(
                    "| Dead letters | A host's start, s | status, s | The first page of list, s |%n|---|---|---|---|");
            int stored = 0;
            for (int count : List.of(1000, many)) {
                add(letters, stored, count);
                stored = count;
                Bench.print(
                        "| %,d | %.2f | %.2f | %.2f |",
                        count,
                        median(
                                () -> JournaledApp.start("receive", hub.connectionString(), storage, Map.of(), HEAP),
                                "receive runs on 4 of 4"),
                        median(() -> millrace(settings, "status"), "dead letters; see"),
                        median(() -> millrace(settings, "dead-letters", "list", "receive"), "It is poison"));
            }
        }
        return 0;
    }

    private static void add(DeadLetters letters, int from, int to) throws IOException {
        Parallel.all(
                IntStream.range(0, 8)
                        .<Callable<Boolean>>mapToObj(partition -> () -> {
                            for (int number = from + partition; number < to; number += 8) {
                                letters.add(
                                        new DeadLetter(
                                                "events",
                                                Integer.toString(partition % 4),
                                                number,
                                                0,
                                                0,
                                                5,
                                                "It is poison",
                                                "",
                                                null,
                                                null),
                                        new DeadLetter.Content(new byte[200], ""));
                            }
                            return true;
                        })
                        .toList(),
                Parallel.pool("letters", 8));
        letters.countChanged(to - from);
    }

    private static Child millrace(Map<String, String> settings, String... arguments) {
        return Child.java(
                settings,
                Stream.concat(
                                Stream.of(HEAP, "-jar", Child.inProject("cli/target/millrace-cli.jar")),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }

    /** Seconds from a process's launch until it prints a line. */
    private static double median(Supplier<Child> launch, String line) {
        return IntStream.range(0, RUNS)
                .mapToDouble(run -> {
                    long began = System.nanoTime();
                    try (Child child = launch.get()) {
                        child.awaitLine(line);
                        double seconds = (System.nanoTime() - began) / 1e9;
                        child.terminate();
                        return seconds;
                    }
                })
                .sorted()
                .toArray()[RUNS / 2];
    }
}
