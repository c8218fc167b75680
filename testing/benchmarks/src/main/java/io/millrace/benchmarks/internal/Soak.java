package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.FleetHistory;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.Journals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Does one harm after another to a running fleet, and then holds its history against the promises. */
@Command(
        name = "soak",
        description =
                "'millrace run' on Azurite through kills, freezes, dropped connections, hub restarts and store outages.")
final class Soak implements Callable<Integer> {
    private static final Duration CATCH_UP = Duration.ofMinutes(5);
    /** For a host to find that it was replaced, and for its successors to start. */
    private static final Duration AFTERMATH = Duration.ofSeconds(5);

    private static final Duration STALL = Duration.ofSeconds(90);

    private record Standing(long position, Instant since) {}

    private enum Harm {
        KILL,
        FREEZE,
        DROP_CONNECTIONS,
        RESTART_HUB,
        STORE_OUTAGE
    }

    @Option(names = "--minutes", description = "For how long (default: 30).")
    int minutes = 30;

    @Option(names = "--seed", description = "Of the order and length of the faults (default: 1).")
    long seed = 1;

    private final List<FleetHistory.Trouble> troubles = new ArrayList<>();
    private final Map<String, Standing> standings = new HashMap<>();
    private final Map<Harm, Integer> done = new EnumMap<>(Harm.class);
    private final Map<String, List<Footprint>> footprints = new TreeMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Bench.print("Seed %d", seed);
        try (Scratch scratch = Scratch.create();
                Rig rig = new Rig(scratch.path());
                Waves waves = new Waves(rig.connection)) {
            try {
                torment(rig, waves, new Random(seed));
                waves.stop();
                List<String> violations = awaitHistory(rig, waves, scratch.path());
                violations.stream().limit(20).forEach(violation -> Bench.print("%s", violation));
                boolean flat = reportFootprints();
                boolean exact = awaitTotal(rig, waves.orders());
                return violations.isEmpty() && flat && exact ? 0 : 1;
            } finally {
                Path log = Files.writeString(
                        Path.of(Child.inProject("testing/benchmarks/target/soak.log")), rig.runner.output());
                Bench.print("The fleet's log is in %s.", log);
            }
        }
    }

    private void torment(Rig rig, Waves waves, Random random) throws IOException, InterruptedException {
        // It is never killed, so that a leak has the whole run to show in it.
        ProcessHandle elder = rig.instances().getFirst();
        List<Harm> round = new ArrayList<>();
        for (Instant end = Instant.now().plus(Duration.ofMinutes(minutes));
                Instant.now().isBefore(end); ) {
            long accepted = waves.accepted();
            Thread.sleep(Duration.ofSeconds(random.nextInt(10, 30)));
            if (waves.accepted() == accepted) {
                throw new IllegalStateException("The hub has stopped taking the load.");
            }
            watchForAStall(rig, waves);
            note("The runner", rig.runner.handle());
            note("The oldest instance", elder);
            if (round.isEmpty()) {
                round.addAll(List.of(Harm.values()));
            }
            Harm harm = round.remove(random.nextInt(round.size()));
            // On both sides of the lease's 7 s, and of the 10 s after which a host is dead.
            Duration length = Duration.ofSeconds(random.nextInt(2, 25));
            long began = Journal.micros(Instant.now());
            inflict(harm, length, rig, random);
            done.merge(harm, 1, Integer::sum);
            if (harm != Harm.RESTART_HUB && harm != Harm.DROP_CONNECTIONS) {
                troubles.add(new FleetHistory.Trouble(
                        began, Journal.micros(Instant.now().plus(AFTERMATH))));
            }
        }
    }

    private static void inflict(Harm harm, Duration length, Rig rig, Random random) throws InterruptedException {
        List<ProcessHandle> instances = rig.instances();
        switch (harm) {
            case KILL -> instances.stream().skip(1).findFirst().ifPresent(ProcessHandle::destroyForcibly);
            case FREEZE -> {
                ProcessHandle victim = instances.get(random.nextInt(instances.size()));
                Child.signal(victim, "STOP");
                Thread.sleep(length);
                Child.signal(victim, "CONT");
            }
            case DROP_CONNECTIONS -> {
                rig.toHub.cut(false);
                rig.toStore.cut(false);
            }
            case RESTART_HUB -> {
                rig.killHub();
                Thread.sleep(length);
                rig.restartHub();
            }
            case STORE_OUTAGE -> {
                rig.toStore.cut(true);
                Thread.sleep(length);
                rig.toStore.cut(false);
            }
        }
    }

    private List<String> awaitHistory(Rig rig, Waves waves, Path journals) throws InterruptedException {
        Instant deadline = Instant.now().plus(CATCH_UP);
        do {
            Thread.sleep(Duration.ofSeconds(5));
        } while (Instant.now().isBefore(deadline)
                && !nextEvents(rig.tap.checkpoints()).equals(waves.lengths()));

        Map<String, Long> lengths = waves.lengths();
        long stored = lengths.values().stream().mapToLong(Long::longValue).sum();
        Journals calls = Journal.read(journals);
        List<String> violations =
                new ArrayList<>(new FleetHistory(calls, rig.tap.checkpoints(), troubles).violations(lengths));
        if (stored < waves.accepted()) {
            violations.add("The hub lost " + (waves.accepted() - stored) + " events that it had accepted");
        }
        Bench.print("Faults: %s", done);
        Bench.print(
                "%,d events stored, %,d handled by %d processes, %,d repeated, %d broken promises.",
                stored,
                calls.distinctEvents(),
                calls.calls().stream().map(Journal.Handled::process).distinct().count(),
                calls.duplicates(),
                violations.size());
        return violations;
    }

    private static boolean awaitTotal(Rig rig, long stored) throws InterruptedException {
        Instant deadline = Instant.now().plus(CATCH_UP);
        long counted;
        do {
            Thread.sleep(Duration.ofSeconds(15));
            counted = rig.counted();
        } while (counted < stored && Instant.now().isBefore(deadline));
        Bench.print("The two-stage pipeline counted %,d of %,d events.", counted, stored);
        return counted == stored;
    }

    private static Map<String, Long> nextEvents(List<FleetHistory.Checkpointed> checkpoints) {
        return checkpoints.stream()
                .collect(Collectors.toMap(
                        FleetHistory.Checkpointed::partition, stored -> stored.sequenceNumber() + 1, Math::max));
    }

    private void watchForAStall(Rig rig, Waves waves) {
        Instant now = Instant.now();
        Map<String, Long> next = nextEvents(rig.tap.checkpoints());
        waves.lengths().forEach((partition, length) -> {
            long position = next.getOrDefault(partition, 0L);
            Standing standing = standings.merge(
                    partition,
                    new Standing(position, now),
                    (old, latest) -> old.position() == position && position < length ? old : latest);
            if (standing.since().plus(STALL).isBefore(now) && rig.statusIsGreen()) {
                throw new IllegalStateException(
                        "Status is green, though partition " + partition + " has not moved since " + standing.since());
            }
        });
    }

    private void note(String name, ProcessHandle process) throws IOException {
        footprints.computeIfAbsent(name, unused -> new ArrayList<>()).add(Footprint.of(process));
    }

    /** The first quarter is left out, in which classes are still being loaded for one fault after another. */
    private boolean reportFootprints() {
        boolean flat = true;
        for (var entry : footprints.entrySet()) {
            List<Footprint> all = entry.getValue();
            int quarter = Math.max(1, all.size() / 4);
            Footprint early = Footprint.floor(all.subList(quarter, 2 * quarter));
            Footprint late = Footprint.floor(all.subList(all.size() - quarter, all.size()));
            Bench.print("%s: %s in the second quarter; %s in the last.", entry.getKey(), early, late);
            flat &= late.isFlatSince(early);
        }
        return flat;
    }
}
