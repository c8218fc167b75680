package io.millrace.benchmarks.internal;

import io.millrace.host.internal.env.Offload;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Journals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What it costs to move partitions between real processes, with a function that never catches up. */
@Command(
        name = "rebalance",
        description = "Hosts joining, leaving and crashing, beside the SDK with its defaults. About 15 minutes.")
final class RebalanceBenchmark implements Callable<Integer> {
    static final Duration CALL_TIME = Duration.ofMillis(10);

    private static final int PARTITIONS = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Longer than the SDK goes on with prefetched events after its link is stolen. */
    private static final Duration STEADY = Duration.ofSeconds(8);

    enum Side {
        MILLRACE,
        MILLRACE_FOLDER,
        SDK
    }

    @Option(
            names = "--only",
            split = ",",
            description = "Of MILLRACE (on Azurite), MILLRACE_FOLDER and SDK (default: all).")
    List<Side> sides = List.of(Side.values());

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Side side : sides) {
            try (LocalHub hub = MadeUpLog.serve(PARTITIONS, 200, 100);
                    Azurite azurite = Azurite.start();
                    StorageTap tap = new StorageTap(azurite.port());
                    Scratch folder = Scratch.create();
                    Hosts hosts = new Hosts(side, hub, tap, folder.path())) {
                Bench.print("%n%s", side);
                hosts.play();
            }
        }
        return 0;
    }

    private static final class Hosts implements AutoCloseable {
        private final Side side;
        private final LocalHub hub;
        private final StorageTap tap;
        private final Path folder;
        private final Deque<Child> running = new ArrayDeque<>();

        Hosts(Side side, LocalHub hub, StorageTap tap, Path folder) {
            this.side = side;
            this.hub = hub;
            this.tap = tap;
            this.folder = folder;
        }

        void play() throws InterruptedException {
            resizeTo(1);
            phase("1 -> 2 -> 4 -> 1 hosts", () -> {
                resizeTo(2);
                resizeTo(4);
                resizeTo(1);
            });
            resizeTo(2);
            phase("rolling restart of 2", () -> {
                for (int i = 0; i < 2; i++) {
                    resizeTo(3);
                    resizeTo(2);
                }
            });
            long calls = tap.calls();
            Thread.sleep(Duration.ofMinutes(1));
            if (side != Side.MILLRACE_FOLDER) {
                Bench.print(
                        "  %-24s %d storage calls a minute per busy host",
                        "steady", (tap.calls() - calls) / running.size());
            }
            Instant killedAt = Instant.now();
            phase("SIGKILL of 1 in 2", () -> {
                running.remove().close();
                resizeTo(1);
            });
            long survivor = running.element().handle().pid();
            long lastToFlow = Journal.read(folder).since(killedAt).calls().stream()
                    .filter(call -> call.process() == survivor)
                    .collect(Collectors.toMap(Journal.Handled::partition, Journal.Handled::began, Math::min))
                    .values()
                    .stream()
                    .max(Long::compare)
                    .orElseThrow();
            Bench.print(
                    "  %-24s every partition flows again after %.1f s",
                    "", (lastToFlow - Journal.micros(killedAt)) / 1e6);
        }

        private void phase(String name, Offload.Action steps) {
            Instant began = Instant.now();
            long duplicates = Journal.read(folder).duplicates();
            long backward = tap.backwardCheckpoints();
            try {
                steps.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            Journals all = Journal.read(folder);
            Journals during = all.since(began.minusSeconds(1));
            List<Duration> pauses = during.pausesAtMoves();
            Bench.print(
                    "  %-24s %d duplicates, %d overlaps, %s backward checkpoints, pause per move: median %.2f s, longest %.2f s",
                    name,
                    all.duplicates() - duplicates,
                    during.overlaps(),
                    side == Side.MILLRACE_FOLDER ? "uncounted" : Long.toString(tap.backwardCheckpoints() - backward),
                    Math.max(0, pauses.get(pauses.size() / 2).toMillis() / 1e3),
                    pauses.getLast().toMillis() / 1e3);
        }

        /** Stops the oldest hosts or starts new ones, and waits until the partitions have stayed evenly spread for a while. */
        private void resizeTo(int count) throws InterruptedException {
            while (running.size() < count) {
                running.add(start());
            }
            List<Child> surplus = Stream.generate(running::remove)
                    .limit(running.size() - count)
                    .toList();
            surplus.forEach(host -> host.handle().destroy());
            surplus.forEach(Child::awaitExit);
            Instant deadline = Instant.now().plus(PATIENCE);
            for (Instant evenSince = Instant.now(); Instant.now().isBefore(evenSince.plus(STEADY)); ) {
                Thread.sleep(Duration.ofSeconds(2));
                evenSince = isEven() ? evenSince : Instant.now();
                if (Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException(
                            "The hosts did not settle:\n" + running.element().output());
                }
            }
        }

        private boolean isEven() {
            Collection<Long> workers = Journal.read(folder)
                    .since(Instant.now().minusSeconds(2))
                    .workers()
                    .values();
            return workers.size() == PARTITIONS
                    && running.stream()
                            .mapToInt(host ->
                                    Collections.frequency(workers, host.handle().pid()))
                            .allMatch(share -> share >= PARTITIONS / running.size());
        }

        private Child start() {
            if (side == Side.SDK) {
                return SdkHost.start(
                        Map.of(
                                "MILLRACE_CONNECTION",
                                hub.connectionString(),
                                "MILLRACE_STORAGE",
                                tap.connectionString(),
                                "JOURNAL_FOLDER",
                                folder.toString()),
                        List.of(),
                        "journaled");
            }
            return JournaledApp.start(
                    "journaled",
                    hub.connectionString(),
                    side == Side.MILLRACE ? tap.connectionString() : "file:" + folder,
                    Map.of("JOURNAL_FOLDER", folder.toString(), "JOURNAL_CALL_TIME", CALL_TIME.toMillis() + "ms"));
        }

        @Override
        public void close() {
            running.forEach(Child::close);
        }
    }
}
