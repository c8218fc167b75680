package io.millrace.simulation.internal;

import io.millrace.simulation.internal.Simulation.Instance;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** Things to do to a run's hosts and their store, each when a seed says so. */
final class FleetFaults {
    /** Something to do to a run, and what the world notes when that takes effect. */
    record Fault(String effect, Runnable action) {}

    private final Simulation sim;
    private final World world;
    private final SplittableRandom random;
    private final Set<Instance> stopping = new HashSet<>();
    private final Set<String> expected = new TreeSet<>();

    FleetFaults(Simulation sim) {
        this.sim = sim;
        this.world = sim.world;
        this.random = world.random;
    }

    /** Causes one fault after another, until the world has run for this long. */
    void play(List<Fault> menu, Duration until) {
        while (world.elapsed().compareTo(until) < 0) {
            Fault fault = anyOf(menu);
            fault.action().run();
            expected.add(fault.effect());
            // Or the next fault could remove this one's victim first.
            sim.runUntil(() -> world.happenings().containsKey(fault.effect()), Duration.ofSeconds(10));
            sim.runFor(world.millisBetween(0, 20_000));
        }
    }

    void checkThatAllHappened() {
        expected.forEach(effect -> sim.history.check(
                world.happenings().containsKey(effect), () -> "The planned fault '" + effect + "' did not happen"));
    }

    List<Fault> plannedMoves() {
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

    Fault crash() {
        return new Fault("crash", () -> anyHost().machine().kill());
    }

    List<Fault> hostFaults() {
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

    /** A host that is running, which is started if there is none. */
    Instance anyHost() {
        List<Instance> running = sim.liveHosts().stream()
                .filter(instance ->
                        !stopping.contains(instance) && !instance.machine().isFrozen())
                .toList();
        return running.isEmpty() ? sim.startHost() : anyOf(running);
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The two versions differ in their functions. */
    void startSomeVersion() {
        sim.withSecondFunction = random.nextBoolean();
        sim.build = sim.withSecondFunction ? "2" : "1";
        sim.startHost();
    }
}
