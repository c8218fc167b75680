package io.millrace.simulation.internal;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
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
    public record Result(long seed, List<String> violations, Map<String, Integer> happenings, long fingerprint) {}

    /** Something to do to a run, and what the world notes when that takes effect. */
    private record Fault(String effect, Runnable action) {}

    private final Simulation sim;
    private final World world;
    private final SplittableRandom random;
    private final Set<Instance> stopping = new HashSet<>();
    private final Set<String> expected = new TreeSet<>();
    private final List<CompletableFuture<?>> commands = new ArrayList<>();

    private RandomRun(Simulation sim) {
        this.sim = sim;
        this.world = sim.world;
        this.random = world.random;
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
        return new Result(seed, sim.history.violations(), sim.world.happenings(), sim.world.fingerprint());
    }

    private void play() throws IOException {
        List<Fault> menu = chooseKindOfRun();
        IntStream.range(0, random.nextInt(1, 4)).forEach(unused -> startSomeVersion());
        sim.sendSteadily(random.nextInt(4, 12), LOAD_TIME);
        sim.runFor(Duration.ofSeconds(5));
        while (world.elapsed().compareTo(LOAD_TIME) < 0) {
            Fault fault = anyOf(menu);
            fault.action().run();
            expected.add(fault.effect());
            // Or the next fault could remove this one's victim first.
            sim.runUntil(() -> world.happenings().containsKey(fault.effect()), Duration.ofSeconds(10));
            sim.runFor(world.millisBetween(0, 20_000));
        }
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
        expected.forEach(effect -> sim.history.check(
                world.happenings().containsKey(effect), () -> "The planned fault '" + effect + "' did not happen"));
    }

    private List<Fault> chooseKindOfRun() {
        SimulatedFunction function = sim.function;
        function.ordering = anyOf(List.of(Ordering.values()));
        function.batching = random.nextBoolean()
                ? Batching.SINGLE
                : new Batching(random.nextInt(2, 30), 1 << 20, Duration.ofMillis(random.nextInt(2) * 500L));
        function.maxConcurrency = random.nextBoolean() ? 256 : 3;
        function.duration =
                event -> random.nextInt(20) == 0 ? world.millisBetween(500, 2000) : world.millisBetween(1, 200);
        function.emits = random.nextBoolean();
        sim.bufferBytes = random.nextInt(4) == 0 ? 6000 : sim.bufferBytes;
        sim.hub.refusesExpiredPositions = random.nextBoolean();

        List<Fault> menu = new ArrayList<>(plannedMoves());
        switch (random.nextInt(8)) {
            case 0 -> menu.addAll(hubFaults());
            case 1 -> {
                sim.history.checkpointsMayLag = false;
                menu.add(crash());
            }
            case 2 -> {
                menu.addAll(hostFaults());
                menu.add(new Fault("SDK peer", this::visitBySdk));
            }
            case 3 -> {
                menu.addAll(functionFaults());
                menu.addAll(operatorCommands());
            }
            default ->
                Stream.of(hostFaults(), hostFaults(), hubFaults(), functionFaults(), operatorCommands())
                        .forEach(menu::addAll);
        }
        return menu;
    }

    private List<Fault> plannedMoves() {
        Runnable stop = () -> {
            Instance instance = anyHost();
            stopping.add(instance);
            instance.stop();
            world.happened("stop");
        };
        return List.of(
                new Fault("start", () -> {
                    startSomeVersion();
                    world.happened("start");
                }),
                new Fault("stop", stop),
                new Fault("stop", () -> {
                    startSomeVersion();
                    world.after(world.millisBetween(0, 4000), stop);
                }));
    }

    private Fault crash() {
        return new Fault("crash", () -> anyHost().machine().kill());
    }

    private List<Fault> hostFaults() {
        return List.of(
                crash(),
                new Fault("freeze", () -> anyHost().machine().freeze(world.millisBetween(500, 30_000))),
                new Fault("host cut off", this::cutOffAHost),
                new Fault("store outage", () -> {
                    anyHost();
                    sim.liveHosts().forEach(instance -> instance.machine().troubled = true);
                    sim.store.goDown(world.millisBetween(4000, 45_000));
                }),
                new Fault("flaky store", () -> {
                    anyHost();
                    sim.store.flakiness = random.nextDouble(0.1, 0.5);

                    world.after(world.millisBetween(10_000, 30_000), this::endFlakiness);
                }));
    }

    /** A stop that was planned earlier may end the victim before it next calls the store. */
    private void cutOffAHost() {
        anyHost().machine().cutOffFromStore(world.millisBetween(4000, 30_000));
        world.after(Duration.ofSeconds(8), () -> {
            if (!world.happenings().containsKey("host cut off")) {
                cutOffAHost();
            }
        });
    }

    private void endFlakiness() {
        if (world.happenings().containsKey("flaky store")) {
            sim.store.flakiness = 0;
        } else {
            world.after(Duration.ofSeconds(1), this::endFlakiness);
        }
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
                            : anyOf(List.of(Place.Edge.values()));
                    commands.add(sim.operator()
                            .rewind(Map.of(anyPartition(), to), move -> world.happened("rewound partition")));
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
            anyHost().stop();
            sim.startHost();
        });
        sim.runUntil(() -> sim.store.records.list(letters.prefix()).isEmpty(), Duration.ofMinutes(10));
        sim.history.check(letters.list(DeadLetter.Filter.ALL).isEmpty(), () -> "A redrive left dead letters behind");
    }

    private void toSomeLink(IntPredicate fault) {
        if (!fault.test(random.nextInt(sim.hub.partitions()))) {
            anyHost();
            world.after(Duration.ofMillis(500), () -> toSomeLink(fault));
        }
    }

    /** A host that is running, which is started if there is none. */
    private Instance anyHost() {
        List<Instance> running = sim.liveHosts().stream()
                .filter(instance ->
                        !stopping.contains(instance) && !instance.machine().isFrozen())
                .toList();
        return running.isEmpty() ? sim.startHost() : anyOf(running);
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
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

    /** The two versions differ in their functions. */
    private void startSomeVersion() {
        sim.withSecondFunction = random.nextBoolean();
        sim.build = sim.withSecondFunction ? "2" : "1";
        sim.startHost();
    }
}
