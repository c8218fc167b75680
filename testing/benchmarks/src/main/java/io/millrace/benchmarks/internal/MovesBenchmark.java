package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Journals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How long a partition with 1 GB of state has no call, as it goes from one real process to another. */
@Command(
        name = "moves",
        description =
                "Moves and a crash with 1 GB of state in each partition, on the heap and on disk. About 5 minutes.")
final class MovesBenchmark implements Callable<Integer> {
    private static final int PARTITIONS = 2;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    enum Place {
        HEAP(JournaledApp.JAR, "-Xmx9g"),
        DISK(JournaledApp.JAR_WITH_ROCKSDB, "-Xmx256m");

        final String jar;
        final String heap;

        Place(String jar, String heap) {
            this.jar = jar;
            this.heap = heap;
        }
    }

    @Option(names = "--only", split = ",", description = "Of HEAP and DISK (default: both).")
    List<Place> places = List.of(Place.values());

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Place place : places) {
            try (LargeStage stage = new LargeStage(PARTITIONS, LargeStage.KEYS_IN_A_GIGABYTE)) {
                Bench.print("%n%s", place);
                play(stage, place);
            }
        }
        return 0;
    }

    /** Each host that takes a partition is new to it, so it has to copy all of the state. */
    private static void play(LargeStage stage, Place place) throws InterruptedException {
        Child filler = stage.start(place.jar, Map.of(), place.heap);
        stage.awaitDrained(filler);
        filler.terminate();
        stage.log.grow(100_000_000);

        Path journals = stage.scratch.path();
        Supplier<Child> start = () -> stage.start(
                place.jar,
                Map.of("JOURNAL_FOLDER", journals.toString(), "MILLRACE_FUNCTIONS_HISTORIES_RATE_LIMIT", "500"),
                place.heap);
        Child first = start.get();
        awaitFlowing(journals, Instant.now(), first, PARTITIONS);

        Instant began = Instant.now();
        Child second = start.get();
        show("a host joins", awaitFlowing(journals, began, second, 1));

        began = Instant.now();
        first.handle().destroy();
        show("a host leaves", awaitFlowing(journals, began, second, PARTITIONS));

        Child third = start.get();
        awaitFlowing(journals, Instant.now(), third, 1);
        began = Instant.now();
        second.close();
        show("a host is killed", awaitFlowing(journals, began, third, PARTITIONS));
    }

    /** Gives the calls from a little before {@code since}. */
    private static Journals awaitFlowing(Path journals, Instant since, Child host, int partitions)
            throws InterruptedException {
        while (Instant.now().isBefore(since.plus(PATIENCE))) {
            Thread.sleep(Duration.ofSeconds(3));
            Journals calls = Journal.read(journals).since(since.minusSeconds(2));
            if (Collections.frequency(calls.workers().values(), host.handle().pid()) >= partitions) {
                return calls;
            }
        }
        throw new IllegalStateException("The partitions did not move:\n" + host.output());
    }

    private static void show(String what, Journals calls) {
        Bench.print(
                "  %-18s a pause of %.2f s",
                what, calls.pausesAtMoves().getLast().toMillis() / 1e3);
    }
}
