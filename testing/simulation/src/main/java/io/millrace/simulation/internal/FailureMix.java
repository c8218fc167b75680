package io.millrace.simulation.internal;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Words;
import java.net.ConnectException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A way for calls to fail, tried with default settings on four partitions whose calls take 10 ms.
 *
 * @param play makes the failures and the events, and returns once they have ended
 */
public record FailureMix(String name, Ordering ordering, Consumer<Trouble> play) {
    private static final int EVENTS = 8000;
    private static final Duration LIMIT = Duration.ofHours(12);

    /**
     * How it went.
     *
     * @param drainTime from the end of any outage until every good event was handled or a letter; empty if that never came
     * @param goodLetters events that would have succeeded, but were left as letters
     */
    public record Result(
            Optional<Duration> drainTime, long letters, long goodLetters, int outOfOrder, List<String> violations) {}

    /** What a mix can do to a running app, which has handled some events already. */
    public static final class Trouble {
        private final Simulation sim;
        private final Set<SentEvent> bad = new HashSet<>();

        private Trouble(Simulation sim) {
            this.sim = sim;
        }

        Predicate<SentEvent> send(int events, Predicate<SentEvent> areBad) {
            sim.send(events).stream().filter(areBad).forEach(bad::add);
            return bad::contains;
        }

        void outage(Duration length, Supplier<Exception> failure) {
            sim.function.failure = failure;
            sim.function.throwsOn = event -> true;
            sim.send(EVENTS);
            sim.runFor(length);
            sim.function.throwsOn = event -> false;
        }

        /** Replaces the app with a build that fails in some way, and rolls back ten minutes later. */
        void badDeploy(BiConsumer<SimulatedFunction, Predicate<SentEvent>> way) {
            deploy("bad", () -> way.accept(sim.function, event -> true));
            sim.send(EVENTS);
            sim.runFor(Duration.ofMinutes(10));
            deploy("1", () -> way.accept(sim.function, event -> false));
        }

        private void deploy(String build, Runnable change) {
            sim.liveHosts().forEach(Simulation.Instance::stop);
            sim.runUntil(() -> sim.liveHosts().isEmpty(), Duration.ofMinutes(1));
            sim.build = build;
            change.run();
            sim.startHost();
        }
    }

    public static FailureMix atRandom(double percent, Ordering ordering) {
        return new FailureMix(
                percent + "% throw, at random",
                ordering,
                it -> it.sim.function.throwsOn =
                        it.send(EVENTS, event -> it.sim.world.random.nextDouble(100) < percent));
    }

    public static FailureMix junk(int events) {
        return new FailureMix(events + " in a row cannot be decoded", Ordering.PARTITION, it -> {
            it.sim.function.undecodable = it.send(events, event -> true);
            it.sim.send(EVENTS);
        });
    }

    public static FailureMix burst(int events, String what, Supplier<Exception> failure) {
        return new FailureMix(events + " in a row " + what, Ordering.PARTITION, it -> {
            it.sim.function.failure = failure;
            it.sim.function.throwsOn = it.send(events, event -> true);
            it.sim.send(EVENTS);
        });
    }

    public static FailureMix oneKeyInTwenty() {
        return new FailureMix("1 key in 20 throws, in runs of 50", Ordering.KEY, it -> {
            IntStream.range(0, 60_000)
                    .mapToObj(i -> it.sim.hub.send(i / 50 % 4, "key-" + i / 200 % 20, 10))
                    .filter(event -> event.key.equals("key-7"))
                    .forEach(it.bad::add);
            it.sim.function.throwsOn = it.bad::contains;
        });
    }

    /** Each partition gets more than a lane can hold, so the good events behind a bad one fill it. */
    public static FailureMix badKeysInALongBacklog(int badOfEach, int run) {
        return new FailureMix(
                "%d in %,d throw, all of one key, in a long backlog".formatted(badOfEach, run), Ordering.KEY, it -> {
                    IntStream.range(0, 60_000)
                            .mapToObj(i -> it.sim.hub.send(0, i % run < badOfEach ? "bad" : "key-" + i % 500, 10))
                            .filter(event -> event.key.equals("bad"))
                            .forEach(it.bad::add);
                    it.sim.function.throwsOn = it.bad::contains;
                });
    }

    public static FailureMix outage(Duration length, Ordering ordering, Supplier<Exception> failure) {
        return new FailureMix(
                "all throw " + Failures.kind(failure.get()) + " for " + Words.rounded(length),
                ordering,
                it -> it.outage(length, failure));
    }

    public static List<FailureMix> badDeploys() {
        return List.of(
                new FailureMix(
                        "a deploy that decodes nothing",
                        Ordering.PARTITION,
                        it -> it.badDeploy((function, which) -> function.undecodable = which)),
                new FailureMix(
                        "a deploy that rejects everything",
                        Ordering.KEY,
                        it -> it.badDeploy((function, which) -> function.rejects = which)),
                new FailureMix(
                        "a deploy that inserts nothing",
                        Ordering.PARTITION,
                        it -> it.badDeploy((function, which) -> {
                            function.failure = () -> new SQLException("null value in column", "23502");
                            function.throwsOn = which;
                        })),
                new FailureMix(
                        "a deploy that throws",
                        Ordering.KEY,
                        it -> it.badDeploy((function, which) -> function.throwsOn = which)));
    }

    public static List<FailureMix> all() {
        List<FailureMix> mixes = new ArrayList<>();
        for (Ordering ordering : List.of(Ordering.PARTITION, Ordering.KEY)) {
            DoubleStream.of(0.1, 1, 10, 30, 60, 90, 99).forEach(percent -> mixes.add(atRandom(percent, ordering)));
        }
        mixes.addAll(List.of(
                junk(1000),
                burst(900, "are duplicate keys", () -> new SQLException("duplicate key", "23505")),
                burst(150, "throw", NullPointerException::new),
                oneKeyInTwenty(),
                badKeysInALongBacklog(1, 50_000),
                badKeysInALongBacklog(3, 5)));
        for (Duration length :
                List.of(Duration.ofSeconds(10), Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1))) {
            mixes.addAll(List.of(
                    outage(length, Ordering.PARTITION, ConnectException::new),
                    outage(length, Ordering.PARTITION, IllegalStateException::new),
                    outage(length, Ordering.KEY, ConnectException::new)));
        }
        mixes.addAll(badDeploys());
        return mixes;
    }

    public Result run(long seed) {
        Simulation sim = new Simulation(seed, 4);
        sim.function.ordering = ordering;
        sim.send(80);
        sim.startHost();
        sim.catchUp(Duration.ofMinutes(1));
        Trouble trouble = new Trouble(sim);
        play.accept(trouble);
        Duration from = sim.world.elapsed();
        Queue<SentEvent> good = sim.hub.sent().stream()
                .filter(event -> !trouble.bad.contains(event))
                .collect(Collectors.toCollection(ArrayDeque::new));
        boolean drained = sim.runUntil(
                () -> {
                    while (!good.isEmpty() && (good.element().successes > 0 || good.element().overtakenOn != null)) {
                        good.remove();
                    }
                    return good.isEmpty();
                },
                LIMIT);
        Duration took = sim.world.elapsed().minus(from);
        sim.runFor(Duration.ofMinutes(1));
        List<SentEvent> letters =
                sim.hub.sent().stream().filter(SentEvent::isDeadLetter).toList();
        return new Result(
                drained ? Optional.of(took) : Optional.empty(),
                letters.size(),
                letters.stream().filter(event -> !trouble.bad.contains(event)).count(),
                sim.history.outOfOrder(),
                sim.history.violations());
    }
}
