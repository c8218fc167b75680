package io.millrace.simulation.internal;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.FleetFaults.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A simulation whose function, fleet and faults all follow from a seed. */
public final class RandomRun {
    private static final Duration LOAD_TIME = Duration.ofSeconds(90);

    private static final Duration RECOVERY_TIME = Duration.ofMinutes(30);

    /** A run's broken promises, which include any planned fault that did not happen. */
    public record Result(long seed, List<String> violations, Map<String, Integer> happenings, long fingerprint) {
        static Result of(long seed, Simulation sim) {
            sim.warnings.stream()
                    .filter(warning -> warning.startsWith("Millrace has a bug")
                            || warning.startsWith("This instance cannot go on"))
                    .forEach(bug -> sim.history.check(false, () -> bug));
            return new Result(seed, sim.history.violations(), sim.world.happenings(), sim.world.fingerprint());
        }
    }

    private final Simulation sim;
    private final World world;
    private final SplittableRandom random;
    private final FleetFaults fleet;
    private final List<CompletableFuture<?>> commands = new ArrayList<>();

    private RandomRun(Simulation sim) {
        this.sim = sim;
        this.world = sim.world;
        this.random = world.random;
        this.fleet = new FleetFaults(sim);
    }

    /** {@code sabotage} may take a safeguard away first. */
    public static Result run(long seed, Consumer<Simulation> sabotage) {
        Simulation sim = new Simulation(seed, 1 + Math.floorMod(seed, 7));
        sabotage.accept(sim);
        try {
            new RandomRun(sim).play();
        } catch (IOException | RuntimeException crash) {
            sim.history.check(false, () -> Failures.trace(crash));
        }
        return Result.of(seed, sim);
    }

    private void play() throws IOException {
        List<Fault> menu = chooseKindOfRun();
        IntStream.range(0, random.nextInt(1, 4)).forEach(unused -> fleet.startSomeVersion());
        sim.sendSteadily(random.nextInt(4, 12), LOAD_TIME);
        sim.runFor(Duration.ofSeconds(5));
        fleet.play(menu, LOAD_TIME);
        sim.runFor(Duration.ofSeconds(50));
        if (sim.history.sdkHostsPresent) {
            // An SDK's late write may move a checkpoint back, where it stays until we next have one to write.
            sim.runFor(Duration.ofSeconds(60));
            sim.send(sim.hub.partitions());
        }
        sim.startHost();
        sim.runUntil(() -> commands.stream().allMatch(CompletableFuture::isDone), RECOVERY_TIME);
        // A bad event at the very end of a partition stays set aside until a later one shows that it is to blame.
        for (int round = 0; round < 12 && !sim.catchUp(Duration.ofMinutes(3)); round++) {
            sim.sendSteadily(sim.hub.partitions(), Duration.ofSeconds(11));
            sim.runFor(Duration.ofSeconds(12));
        }
        sim.history.check(
                sim.catchUp(RECOVERY_TIME),
                () -> "Promise 6: some partition never caught up. "
                        + sim.status().problems(Duration.ZERO));
        redrive();
        fleet.checkThatAllHappened();
    }

    private List<Fault> chooseKindOfRun() {
        SimulatedFunction function = sim.function;
        function.ordering = fleet.anyOf(List.of(Ordering.values()));
        function.batching = random.nextBoolean()
                ? Batching.SINGLE
                : new Batching(random.nextInt(2, 30), 1 << 20, Duration.ofMillis(random.nextInt(2) * 500L));
        function.maxConcurrency = random.nextBoolean() ? 256 : 3;
        function.duration =
                event -> random.nextInt(20) == 0 ? world.millisBetween(500, 2000) : world.millisBetween(1, 200);
        function.emits = random.nextBoolean();
        sim.bufferBytes = random.nextInt(4) == 0 ? 6000 : sim.bufferBytes;
        sim.hub.refusesExpiredPositions = random.nextBoolean();

        List<Fault> menu = new ArrayList<>(fleet.plannedMoves());
        switch (random.nextInt(8)) {
            case 0 -> menu.addAll(hubFaults());
            case 1 -> {
                sim.history.checkpointsMayLag = false;
                menu.add(fleet.crash());
            }
            case 2 -> {
                menu.addAll(fleet.hostFaults());
                menu.add(new Fault("SDK peer", this::visitBySdk));
            }
            case 3 -> {
                menu.addAll(functionFaults());
                menu.addAll(operatorCommands());
            }
            default ->
                Stream.of(fleet.hostFaults(), fleet.hostFaults(), hubFaults(), functionFaults(), operatorCommands())
                        .forEach(menu::addAll);
        }
        return menu;
    }

    private List<Fault> hubFaults() {
        return List.of(
                new Fault("detached link", () -> toSomeLink(sim.hub::detach)),
                new Fault("stolen link", () -> toSomeLink(sim.hub::steal)),
                new Fault("silent link", () -> toSomeLink(sim.hub::silence)),
                new Fault("hub outage", () -> sim.hub.goDown(world.millisBetween(500, 20_000))),
                new Fault("new log", () -> sim.hub.replace(world.time())),
                new Fault("new partition", () -> {
                    sim.hub.addPartitions(1);
                    world.happened("new partition");
                }),
                new Fault("expiry", () -> {
                    int partition = random.nextInt(sim.hub.partitions());
                    sim.hub.expire(partition, sim.hub.lastNumber(partition) + 1 - random.nextInt(5));
                    world.happened("expiry");
                }));
    }

    private List<Fault> functionFaults() {
        Predicate<SentEvent> poison = event -> event.sequenceNumber % 47 == 13;
        sim.function.throwsOn = random.nextBoolean() ? poison : event -> false;
        sim.function.rejects = random.nextBoolean() ? event -> event.sequenceNumber % 31 == 7 : event -> false;
        // A new build rightly stays held behind more junk than its buffer can hold.
        int junk = sim.bufferBytes < 1 << 20 ? 1 : 10;
        sim.function.undecodable = random.nextBoolean()
                ? event -> event.sequenceNumber % 100 >= 60 && event.sequenceNumber % 100 < 60 + junk
                : event -> false;
        Predicate<SentEvent> usual = sim.function.throwsOn;
        return List.of(
                new Fault("function outage", () -> {
                    sim.function.throwsOn = event -> true;
                    world.happened("function outage");
                    world.after(world.millisBetween(1000, 40_000), () -> sim.function.throwsOn = usual);
                }),
                new Fault("output hub outage", () -> {
                    // Outages in a row can outlast the drain time.
                    if (!sim.function.outputHubBusy) {
                        sim.function.outputHubBusy = true;
                        sim.liveHosts().forEach(instance -> instance.machine().troubled = true);
                        world.happened("output hub outage");
                        world.after(world.millisBetween(1000, 10_000), () -> sim.function.outputHubBusy = false);
                    }
                }));
    }

    private List<Fault> operatorCommands() {
        return List.of(
                new Fault("pause", () -> {
                    unchecked(() -> sim.appLedger().pause(sim.functionName));
                    world.happened("pause");
                    world.after(
                            world.millisBetween(1000, 20_000),
                            () -> unchecked(() -> sim.appLedger().resume(sim.functionName)));
                }),
                new Fault("rewind", () -> {
                    Place to = random.nextBoolean()
                            ? new Place.Time(world.time().minus(world.millisBetween(0, 20_000)))
                            : fleet.anyOf(List.of(Place.Edge.values()));
                    commands.add(sim.operator()
                            .rewind(
                                    Map.of(anyPartition(), to),
                                    StateChoice.KEEP,
                                    move -> world.happened("rewound partition")));
                    world.happened("rewind");
                }),
                new Fault(
                        "skip",
                        () -> unchecked(() -> {
                            String partition = anyPartition();
                            long after = sim.ledger
                                    .checkpoint(partition)
                                    .map(stored -> stored.value().sequenceNumber())
                                    .orElse(-1L);
                            commands.add(
                                    sim.operator().skip(partition, after, "", move -> world.happened("skipped event")));
                            world.happened("skip");
                        })));
    }

    private void visitBySdk() {
        SdkPeer peer = sim.startSdkPeer();
        world.after(world.millisBetween(1000, 45_000), peer.machine::exit);
    }

    /** With the function mended, one redrive must handle every dead letter, even if its host is stopped halfway. */
    private void redrive() throws IOException {
        sim.function.throwsOn = event -> false;
        sim.function.rejects = event -> false;
        sim.function.undecodable = event -> false;
        DeadLetters letters = sim.appLedger().deadLetters(sim.functionName);
        if (letters.list(DeadLetter.Filter.ALL).isEmpty()) {
            return;
        }
        sim.history.redriving = true;
        world.happened("redrive");
        sim.appLedger().putRedrive("all", Redrive.request(sim.functionName, DeadLetter.Filter.ALL, 5), null);
        world.after(world.millisBetween(0, 5000), () -> {
            fleet.anyHost().stop();
            sim.startHost();
        });
        sim.runUntil(() -> sim.store.records.list(letters.prefix()).isEmpty(), Duration.ofMinutes(10));
        sim.history.check(letters.list(DeadLetter.Filter.ALL).isEmpty(), () -> "A redrive left dead letters behind");
    }

    private void toSomeLink(IntPredicate fault) {
        if (!fault.test(random.nextInt(sim.hub.partitions()))) {
            fleet.anyHost();
            world.after(Duration.ofMillis(500), () -> toSomeLink(fault));
        }
    }

    private String anyPartition() {
        return Integer.toString(random.nextInt(sim.hub.partitions()));
    }

    private static void unchecked(Offload.Action action) {
        try {
            action.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
