package io.millrace.simulation.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.commit.Tail;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.simulation.internal.FleetFaults.Fault;
import io.millrace.simulation.internal.Simulation.Instance;
import io.millrace.state.internal.keys.Change;
import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A simulation of state, timers, windows and outputs that take effect once, whose faults all follow from a seed. */
public final class StateRun {
    private static final Duration LOAD_TIME = Duration.ofSeconds(90);
    private static final Duration RECOVERY_TIME = Duration.ofMinutes(30);

    /** Ways to get it wrong, each of which the check must notice. */
    public enum Shortcut {
        NONE,
        /** A crash undoes the last commits, whose outputs have gone already. */
        SEND_BEFORE_COMMIT,
        SEVERAL_BATCHES_IN_FLIGHT,
        /** A crash leaves a reader with the marks of what it had read, as if that had been finished. */
        MARKS_STORED_EARLY
    }

    private final Simulation sim;
    private final World world;
    private final SplittableRandom random;
    private final FleetFaults fleet;
    private final Pipeline pipeline;
    private final Chains chains;
    private final Shortcut shortcut;

    private StateRun(Simulation sim, Shortcut shortcut) {
        this.sim = sim;
        this.world = sim.world;
        this.random = world.random;
        this.fleet = new FleetFaults(sim);
        this.pipeline = new Pipeline(sim, random.nextInt(1, 5), random.nextInt(1, 4));
        this.chains = new Chains(world, pipeline, random.nextBoolean() ? 0 : 3000);
        this.shortcut = shortcut;
    }

    public static RandomRun.Result run(long seed, Shortcut shortcut) {
        Simulation sim = new Simulation(seed, 1);
        try {
            new StateRun(sim, shortcut).play();
        } catch (IOException | RuntimeException crash) {
            sim.history.check(false, () -> Failures.trace(crash));
        }
        return RandomRun.Result.of(seed, sim);
    }

    private void play() throws IOException {
        List<Fault> menu = chooseKindOfRun();
        IntStream.range(0, random.nextInt(1, 4)).forEach(unused -> fleet.startSomeVersion());
        int keys = random.nextInt(3, 25);
        int joinedInTen = pipeline.joins ? random.nextInt(0, 10) : 0;
        // No two come at once, since two hubs have no order among those.
        random.longs(0, LOAD_TIME.toMillis())
                .distinct()
                .limit(random.nextInt(100, 400))
                .boxed()
                .toList()
                .forEach(at -> world.after(Duration.ofMillis(at), () -> {
                    String key = "key-" + random.nextInt(keys);
                    if (random.nextInt(10) < joinedInTen) {
                        pipeline.sendJoined(key, "e" + at);
                    } else {
                        pipeline.send(key, "e" + at);
                    }
                }));
        sim.runFor(Duration.ofSeconds(5));
        fleet.play(menu, LOAD_TIME);
        sim.runFor(Duration.ofSeconds(50));
        chains.fails = (method, event) -> false;
        sim.startHost();
        settle();
        boolean inOrder = pipeline.letters().isEmpty();
        for (int round = 0; round < 3 && !pipeline.letters().isEmpty(); round++) {
            redrive();
        }
        sim.history.check(pipeline.letters().isEmpty(), () -> "A redrive left " + pipeline.letters());
        chains.check(sim.history, inOrder);
        Optional.ofNullable(pipeline.secondStage).ifPresent(stage -> stage.check(sim.history, inOrder));
        checkFiles();
        fleet.checkThatAllHappened();
    }

    private List<Fault> chooseKindOfRun() {
        pipeline.readerCommits = random.nextBoolean();
        pipeline.joins = random.nextInt(3) == 0;
        pipeline.secondStage = random.nextInt(3) == 0 ? new SecondStage(world, pipeline) : null;
        pipeline.onDisk = random.nextBoolean() ? () -> false : () -> random.nextInt(4) > 0;
        world.happened(
                (pipeline.joins ? "join" : "one hub") + (pipeline.secondStage == null ? "" : " and a second stage"));
        pipeline.callTime = this::someTime;
        pipeline.readTime = this::someTime;
        pipeline.manners.flakiness = random.nextBoolean() ? 0 : 0.1;
        pipeline.manners.answersEarly = shortcut == Shortcut.SEVERAL_BATCHES_IN_FLIGHT;
        sim.bufferBytes = random.nextInt(4) == 0 ? 12_000 : sim.bufferBytes;
        List<Fault> menu = new ArrayList<>(fleet.plannedMoves());
        menu.addAll(fleet.hostFaults());
        menu.add(new Fault("crash", this::crash));
        menu.add(new Fault(
                "hub outage",
                () -> fleet.anyOf(List.of(pipeline.input, pipeline.joined, pipeline.output))
                        .goDown(world.millisBetween(500, 20_000))));
        if (random.nextBoolean()) {
            int poison = random.nextBoolean() ? 37 : Integer.MAX_VALUE;
            BiPredicate<Change.Method, Incoming> usual =
                    (method, event) -> random.nextInt(30) == 0 || event.sequenceNumber() % poison == 13;
            chains.fails = usual;
            menu.add(new Fault("function outage", () -> {
                chains.fails = (method, event) -> true;
                world.happened("function outage");
                world.after(world.millisBetween(1000, 40_000), () -> chains.fails = usual);
            }));
        }
        return menu;
    }

    private Duration someTime() {
        return random.nextInt(20) == 0 ? world.millisBetween(500, 4000) : world.millisBetween(0, 100);
    }

    private void crash() {
        Map<HeadRecords, Head> before = heads(pipeline.input, Pipeline.INPUT);
        Machine victim = fleet.anyHost().machine();
        sim.runFor(Duration.ofMillis(1500));
        victim.kill();
        if (shortcut == Shortcut.SEND_BEFORE_COMMIT) {
            before.forEach(StateRun::overwrite);
        } else if (shortcut == Shortcut.MARKS_STORED_EARLY) {
            heads(pipeline.output, Pipeline.OUTPUT)
                    .forEach((records, head) ->
                            overwrite(records, Pipeline.stored(() -> withEarlyMarks(records, head))));
        }
    }

    private static Head withEarlyMarks(HeadRecords records, Head head) throws IOException {
        Commit last = Contents.read(records, head).commit().orElse(null);
        return last == null
                ? head
                : head.holding(
                        head.segments(),
                        Tail.write(List.of(new Commit(
                                                last.mode(),
                                                last.progress(),
                                                new Commit.Marks(last.marks().bySource(), -1, List.of(), 0, Map.of()),
                                                last.outputs(),
                                                last.letters(),
                                                Map.of())
                                        .toCell()))
                                .orElseThrow());
    }

    private static void overwrite(HeadRecords records, Head head) {
        Pipeline.stored(() -> records.putHead(head, Entry.ANY_VERSION));
    }

    private Map<HeadRecords, Head> heads(SimulatedHub hub, Group group) {
        Map<HeadRecords, Head> heads = new LinkedHashMap<>();
        IntStream.range(0, hub.partitions())
                .mapToObj(partition -> pipeline.head(group, partition))
                .forEach(records -> Pipeline.stored(records::head).ifPresent(head -> heads.put(records, head.value())));
        return heads;
    }

    /** Sends that have failed may still arrive for a while. */
    private void settle() {
        for (int round = 0; round < 2; round++) {
            sim.runFor(Duration.ofSeconds(25));
            boolean idle = false;
            for (Duration end = world.elapsed().plus(RECOVERY_TIME);
                    !idle && world.elapsed().compareTo(end) < 0;
                    idle = pipeline.isIdle()) {
                sim.runFor(Duration.ofSeconds(5));
            }
            sim.history.check(
                    idle,
                    () -> "Promise 6: some partition never caught up. "
                            + sim.liveHosts().stream().map(sim::faults).toList());
        }
    }

    /** Even if its host is stopped or killed halfway. */
    private void redrive() {
        world.happened("redrive");
        pipeline.redrive();
        world.after(world.millisBetween(0, 5000), () -> {
            Instance victim = fleet.anyHost();
            (random.nextBoolean() ? (Runnable) victim::stop : (Runnable) victim.machine()::kill).run();
            sim.startHost();
        });
        sim.runFor(Duration.ofSeconds(40));
        settle();
    }

    /** Every snapshot must open, and once a new owner has tidied up, no other file may be left. */
    private void checkFiles() throws IOException {
        sim.liveHosts().forEach(Instance::stop);
        sim.runUntil(() -> sim.liveHosts().isEmpty(), Duration.ofMinutes(1));
        sim.startHost();
        IntStream.range(0, pipeline.input.partitions() * 20).forEach(i -> pipeline.send("last-" + i, "last"));
        sim.runFor(Duration.ofSeconds(70));
        for (var entry : heads(pipeline.input, Pipeline.INPUT).entrySet()) {
            HeadRecords.Folder folder = entry.getKey().list();
            Set<String> needed = new HashSet<>();
            for (Head head : Stream.concat(
                            Stream.of(entry.getValue()),
                            entry.getValue().snapshots().stream()
                                    .map(commit ->
                                            requireNonNull(folder.snapshots().get(commit))))
                    .toList()) {
                Contents.verify(entry.getKey(), head);
                head.segments().forEach(segment -> needed.add(segment.name()));
                head.segments().stream()
                        .filter(segment -> segment.from() < segment.to())
                        .forEach(unused -> world.happened("segment"));
            }
            sim.history.check(
                    folder.files().stream().allMatch(file -> needed.contains(file.segment())),
                    () -> "Garbage is left: " + folder.files() + " beside " + needed);
        }
    }
}
