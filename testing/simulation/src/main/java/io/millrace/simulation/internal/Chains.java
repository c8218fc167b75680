package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.MapState;
import io.millrace.api.State;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.Scope;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A function that is not deterministic, and the check that it took effect exactly once.
 *
 * <p>Each call draws a random link, keeps it as its key's state, and sends it with the link before it. So a key's outputs form one
 * chain only if each call that counts saw the state of the last that counted, and the reader saw just those calls, once and in order.
 */
final class Chains implements Pipeline.Method {
    private static final long WINDOW = 10_000;
    private static final Duration QUIET = Duration.ofSeconds(7);

    /** One output. {@code what} is an event's body, a timer's time, or a window's start. */
    private record Link(Change.Method method, String what, long count, long before, long link) {
        static Link parse(String text) {
            String[] parts = text.split(" ", -1);
            return new Link(
                    Change.Method.valueOf(parts[0]),
                    parts[1],
                    Long.parseLong(parts[2]),
                    Long.parseLong(parts[3]),
                    Long.parseLong(parts[4]));
        }
    }

    /** It is asked after the call has changed its state. */
    BiPredicate<Change.Method, Incoming> fails = (method, event) -> false;

    private final World world;
    private final Pipeline pipeline;
    private final int padding;

    /** Up to {@code padding} bytes are kept for each event, so that commits outgrow their heads. */
    Chains(World world, Pipeline pipeline, int padding) {
        this.world = world;
        this.pipeline = pipeline;
        this.padding = padding;
        pipeline.states = List.of(
                Declaration.of("link", Long.class, false),
                Declaration.of("count", Long.class, true),
                new Declaration("recent", Long.class, byte[].class, 1, null, false, Map.of()));
        pipeline.timers = List.of("quiet");
        pipeline.windows = new Windows.Fixed(WINDOW, WINDOW);
        pipeline.method = this;
    }

    @Override
    public void call(Change.Method method, Incoming event, Scope scope, Consumer<String> emit) {
        State<Long> link = Pipeline.state(scope, 0);
        MapState<Long, byte[]> recent = Pipeline.state(scope, 2);
        String what;
        long count;
        if (method == Change.Method.TRIGGER) {
            State<Long> inWindow = Pipeline.state(scope, 1);
            inWindow.set(inWindow.orElse(0L) + 1);
            byte[] noise = new byte[world.random.nextInt(padding + 1)];
            world.random.nextBytes(noise);
            recent.put(event.enqueuedTime().toEpochMilli(), noise);
            scope.set("quiet", QUIET);
            what = Pipeline.text(event);
            count = recent.size();
        } else if (method == Change.Method.TIMER) {
            what = Long.toString(scope.timer().time().toEpochMilli());
            count = recent.size();
            recent.clear();
        } else {
            what = Long.toString(scope.window().start().toEpochMilli());
            count = Pipeline.<State<Long>>state(scope, 1).orElse(0L);
        }
        long drawn = world.random.nextLong();
        emit.accept(method + " " + what + " " + count + " " + link.orElse(0L) + " " + drawn);
        link.set(drawn);
        if (fails.test(method, event)) {
            throw new IllegalStateException("It went wrong");
        }
    }

    /** {@code inOrder} says that no call has been redriven, so that each event counted at its enqueued time. */
    void check(History history, boolean inOrder) {
        Map<String, List<String>> seen = pipeline.seen();
        pipeline.sent().stream()
                .collect(Collectors.groupingBy(event -> event.key, TreeMap::new, Collectors.toList()))
                .forEach((key, events) -> {
                    List<Link> links = seen.getOrDefault(key, List.of()).stream()
                            .map(Link::parse)
                            .toList();
                    List<String> expected = expected(events);
                    List<String> found = links.stream()
                            .map(link -> link.method() + " " + link.what() + " " + link.count())
                            .toList();
                    checkChain(history, key, links);
                    history.check(
                            !inOrder || found.equals(expected),
                            () -> "Exactly once: %s gave %s, and not %s".formatted(key, found, expected));
                    history.check(
                            only(links, Change.Method.TRIGGER)
                                            .map(Link::what)
                                            .sorted()
                                            .toList()
                                            .equals(events.stream()
                                                    .map(Chains::bodyOf)
                                                    .sorted()
                                                    .toList())
                                    && only(links, Change.Method.CLOSE)
                                                    .mapToLong(Link::count)
                                                    .sum()
                                            == events.size()
                                    && only(links, Change.Method.TIMER)
                                                    .mapToLong(Link::count)
                                                    .sum()
                                            == events.size(),
                            () -> "Exactly once: the %d events of %s gave %s".formatted(events.size(), key, found));
                });
    }

    private void checkChain(History history, String key, List<Link> links) {
        long last = 0;
        for (Link link : links) {
            long before = last;
            history.check(
                    link.before() == before,
                    () -> "Exactly once: for %s, the reader saw %s after the link %d".formatted(key, link, before));
            last = link.link();
        }
        long committed = pipeline.committed(key)
                .map(state -> state.path("state").path("link").asLong())
                .orElse(0L);
        history.check(
                committed == last,
                () -> "Exactly once: the committed state of " + key + " is not that of its last output");
    }

    /** The calls that one key's events must lead to. What is due by an event's time comes before it, and a close before a timer. */
    private static List<String> expected(List<SentEvent> events) {
        record Expected(long time, int rank, String text) {}
        List<Expected> calls = new ArrayList<>();
        Map<Long, Integer> windows = new TreeMap<>();
        int recent = 0;
        for (int i = 0; i < events.size(); i++) {
            long time = events.get(i).wire.enqueuedTime().toEpochMilli();
            long quiet = time + QUIET.toMillis();
            windows.merge(time - time % WINDOW, 1, Integer::sum);
            calls.add(new Expected(time, 2, "TRIGGER " + bodyOf(events.get(i)) + " " + ++recent));
            if (i + 1 == events.size() || events.get(i + 1).wire.enqueuedTime().toEpochMilli() >= quiet) {
                calls.add(new Expected(quiet, 1, "TIMER " + quiet + " " + recent));
                recent = 0;
            }
        }
        windows.forEach((start, count) -> calls.add(new Expected(start + WINDOW, 0, "CLOSE " + start + " " + count)));
        return calls.stream()
                .sorted(Comparator.comparingLong(Expected::time).thenComparingInt(Expected::rank))
                .map(Expected::text)
                .toList();
    }

    private static Stream<Link> only(List<Link> links, Change.Method method) {
        return links.stream().filter(link -> link.method() == method);
    }

    private static String bodyOf(SentEvent event) {
        return new String(event.wire.body(), UTF_8);
    }
}
