package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.State;
import io.millrace.api.Window;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares each kind of window with a plain calculation over all of its events at once. */
class WindowsTest {
    private static final long FIRST_SEED = Long.getLong("seed", 0);
    private static final long GRACE = 10_000;
    private static final long YEAR = Duration.ofDays(365).toMillis();

    /** {@code time} is what the event says, and {@code enqueued} when it was sent. */
    private record Sent(String key, String id, long time, long enqueued) {}

    private record Closed(long start, long end, List<String> ids) {}

    record Ids(List<String> all) {}

    private final List<Sent> sent = new ArrayList<>();
    private Simulation sim;
    private Pipeline pipeline;

    static Stream<Arguments> cases() {
        return LongStream.range(FIRST_SEED, FIRST_SEED + 12)
                .boxed()
                .flatMap(seed -> Stream.of(
                                new Windows.Fixed(20_000, 20_000),
                                new Windows.Fixed(30_000, 10_000),
                                new Windows.Fixed(25_000, 7000),
                                new Windows.Sessions(6000, Windows.Sessions.NO_MAX),
                                new Windows.Sessions(6000, 15_000))
                        .map(windows -> Arguments.of(windows, seed)));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("cases")
    void eventsThatAreOutOfOrderWithinTheGraceAreAllCountedWhateverTheirClocksSay(Windows windows, long seed) {
        run(windows, seed, true, random -> random.nextLong(GRACE - 1));

        assertThat(late()).isEmpty();
        assertThat(closed()).isEqualTo(inOneBatch(windows, usable()));
        assertThat(pipeline.letters())
                .hasSize(sent.size() - usable().size())
                .allMatch(letter -> letter.error().contains("ahead of its enqueued time"));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("cases")
    void byTheEnqueuedTimeNoEventIsLate(Windows windows, long seed) {
        run(windows, seed, false, random -> 0);

        assertThat(closed())
                .isEqualTo(inOneBatch(
                        windows,
                        sent.stream()
                                .map(event -> new Sent(event.key(), event.id(), event.enqueued(), event.enqueued()))
                                .toList()));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("cases")
    void anEventIsLateOnlyIfAllItsWindowsHaveClosed(Windows windows, long seed) {
        run(
                windows,
                seed,
                true,
                random -> random.nextInt(6) == 0 ? random.nextLong(120_000) : random.nextLong(GRACE - 1));

        List<String> late = late();
        List<Sent> onTime = new ArrayList<>(usable());
        late.forEach(id -> onTime.remove(onTime.reversed().stream()
                .filter(event -> event.id().equals(id))
                .findFirst()
                .orElseThrow()));
        assertThat(late).isNotEmpty();
        if (windows instanceof Windows.Fixed fixed) {
            assertThat(closed()).isEqualTo(asTheyClose(fixed));
            assertThat(closed().values().stream()
                            .flatMap(List::stream)
                            .flatMap(window -> window.ids().stream())
                            .collect(Collectors.toSet()))
                    .isEqualTo(onTime.stream().map(Sent::id).collect(Collectors.toSet()));
        } else if (((Windows.Sessions) windows).max() == Windows.Sessions.NO_MAX) {
            assertThat(closed()).isEqualTo(inOneBatch(windows, onTime));
        } else {
            // Where a limit cuts a session depends on what had come by then.
            assertThat(closed().values().stream().flatMap(List::stream).flatMap(window -> window.ids().stream()))
                    .containsExactlyInAnyOrderElementsOf(
                            onTime.stream().map(Sent::id).toList());
            assertThat(closed().values().stream().flatMap(List::stream))
                    .allMatch(window -> window.end() - window.start() <= 15_000);
        }
    }

    private void run(Windows windows, long seed, boolean eventTime, ToLongFunction<SplittableRandom> delay) {
        sim = new Simulation(seed, 1);
        pipeline = new Pipeline(sim, 2, 1);
        pipeline.windows = windows;
        pipeline.eventTime = eventTime;
        pipeline.takesLate = true;
        pipeline.grace = Duration.ofMillis(eventTime ? GRACE : 0);
        pipeline.states = List.of(Declaration.of("ids", Ids.class, true));
        pipeline.method = (method, event, scope, emit) -> {
            State<Ids> ids = Pipeline.state(scope, 0);
            if (method == Change.Method.CLOSE) {
                Window window = scope.window();
                emit.accept(window.start().toEpochMilli() + " " + window.end().toEpochMilli() + " "
                        + String.join(" ", ids.get().orElseThrow().all()));
            } else if (method == Change.Method.LATE) {
                emit.accept(Pipeline.text(event).split(" ", -1)[1]);
            } else {
                ids.set(new Ids(Stream.concat(
                                ids.orElse(new Ids(List.of())).all().stream(),
                                Stream.of(Pipeline.text(event).split(" ", -1)[1]))
                        .toList()));
            }
        };
        plan(sim.world.random.split(), delay);
        for (int restart = 0; restart < 3; restart++) {
            Simulation.Instance host = sim.startHost();
            sim.runFor(sim.world.millisBetween(20_000, 70_000));
            (restart == 1 ? (Runnable) host.machine()::kill : (Runnable) host::stop).run();
        }
        sim.startHost();
        sim.runFor(Duration.ofSeconds(400));
        assertThat(pipeline.isIdle()).isTrue();
    }

    /** One sensor's clock is right, two are far behind, and one is now and then an hour ahead. Some events are sent twice. */
    private void plan(SplittableRandom random, ToLongFunction<SplittableRandom> delay) {
        long begin = sim.world.time().toEpochMilli();
        List<Long> errors = List.of(0L, -3 * YEAR, -random.nextLong(YEAR), 0L);
        for (int i = 0; i < 200; i++) {
            int sensor = random.nextInt(errors.size());
            long taken = random.nextLong(180_000);
            long time = begin + taken + errors.get(sensor) + (sensor == 3 && random.nextInt(8) == 0 ? 3_600_000 : 0);
            String id = "e" + i;
            for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
                sim.world.after(Duration.ofMillis(taken + delay.applyAsLong(random)), () -> {
                    sent.add(new Sent(
                            "sensor-" + sensor, id, time, sim.world.time().toEpochMilli()));
                    pipeline.send("sensor-" + sensor, time + " " + id);
                });
            }
        }
    }

    private List<Sent> usable() {
        return sent.stream().filter(event -> event.time() <= event.enqueued()).toList();
    }

    private List<String> late() {
        return pipeline.seen().values().stream()
                .flatMap(List::stream)
                .filter(output -> output.startsWith("e"))
                .toList();
    }

    private Map<String, List<Closed>> closed() {
        Map<String, List<Closed>> closed = new TreeMap<>();
        pipeline.seen()
                .forEach((key, outputs) -> closed.put(
                        key,
                        sorted(outputs.stream()
                                .filter(output -> !output.startsWith("e"))
                                .map(output -> List.of(output.split(" ", -1)))
                                .map(parts -> new Closed(
                                        Long.parseLong(parts.get(0)),
                                        Long.parseLong(parts.get(1)),
                                        parts.subList(2, parts.size()))))));
        return closed;
    }

    private static Map<String, List<Closed>> inOneBatch(Windows windows, List<Sent> events) {
        return byKey(events, ofKey -> {
            List<Sent> inOrder =
                    ofKey.stream().sorted(Comparator.comparingLong(Sent::time)).toList();
            return windows instanceof Windows.Fixed fixed
                    ? fixedWindows(fixed, inOrder, (event, start) -> true)
                    : sessions((Windows.Sessions) windows, inOrder);
        });
    }

    /** An event misses a window that has had an event, and whose key's clock has since passed its end and the grace. */
    private Map<String, List<Closed>> asTheyClose(Windows.Fixed fixed) {
        return byKey(usable(), ofKey -> {
            Map<Long, Long> closesAt = new HashMap<>();
            Set<Long> behind = new HashSet<>();
            Set<List<Long>> missed = new HashSet<>();
            Sent newest = ofKey.getFirst();
            for (int i = 0; i < ofKey.size(); i++) {
                Sent event = ofKey.get(i);
                newest = event.time() > newest.time() ? event : newest;
                long clock = newest.time() + event.enqueued() - newest.enqueued();
                closesAt.replaceAll((start, at) -> at <= event.enqueued() || behind.contains(start)
                        ? at
                        : event.enqueued() + start + fixed.size() + GRACE - clock);
                for (long start : starts(fixed, event)) {
                    long left = start + fixed.size() + GRACE - clock;
                    if (closesAt.getOrDefault(start, Long.MAX_VALUE) <= event.enqueued()) {
                        missed.add(List.of((long) i, start));
                    } else {
                        closesAt.put(start, event.enqueued() + (left > 0 ? left : GRACE));
                        behind.remove(start);
                        behind.addAll(left > 0 ? Set.of() : Set.of(start));
                    }
                }
            }
            return fixedWindows(fixed, ofKey, (index, start) -> !missed.contains(List.of((long) index, start)));
        });
    }

    private static Stream<Closed> fixedWindows(
            Windows.Fixed fixed, List<Sent> events, BiPredicate<Integer, Long> enters) {
        Map<Long, List<String>> byStart = new HashMap<>();
        IntStream.range(0, events.size())
                .forEach(i -> starts(fixed, events.get(i)).stream()
                        .filter(start -> enters.test(i, start))
                        .forEach(start -> byStart.computeIfAbsent(start, unused -> new ArrayList<>())
                                .add(events.get(i).id())));
        return byStart.entrySet().stream()
                .map(window -> new Closed(window.getKey(), window.getKey() + fixed.size(), window.getValue()));
    }

    private static List<Long> starts(Windows.Fixed fixed, Sent event) {
        return LongStream.iterate(
                        event.time() - event.time() % fixed.every(),
                        start -> start + fixed.size() > event.time(),
                        start -> start - fixed.every())
                .boxed()
                .toList();
    }

    private static Stream<Closed> sessions(Windows.Sessions sessions, List<Sent> inOrder) {
        List<Closed> all = new ArrayList<>();
        for (Sent event : inOrder) {
            Closed open = !all.isEmpty() && event.time() < all.getLast().end()
                    ? all.removeLast()
                    : new Closed(event.time(), 0, new ArrayList<>());
            open.ids().add(event.id());
            all.add(new Closed(
                    open.start(), Math.min(event.time() + sessions.gap(), open.start() + sessions.max()), open.ids()));
        }
        return all.stream();
    }

    private static Map<String, List<Closed>> byKey(List<Sent> events, Function<List<Sent>, Stream<Closed>> windows) {
        return events.stream()
                .collect(Collectors.groupingBy(
                        Sent::key,
                        TreeMap::new,
                        Collectors.collectingAndThen(Collectors.toList(), ofKey -> sorted(windows.apply(ofKey)))));
    }

    private static List<Closed> sorted(Stream<Closed> windows) {
        return windows.map(window -> new Closed(
                        window.start(),
                        window.end(),
                        window.ids().stream().sorted().toList()))
                .sorted(Comparator.comparingLong(Closed::start))
                .toList();
    }
}
