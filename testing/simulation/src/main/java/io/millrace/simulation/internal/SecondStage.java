package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.api.State;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.Scope;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import io.millrace.state.internal.values.StateType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Counts a {@link Pipeline}'s events again, under other keys and in windows of its own, by the time at which they first came. */
final class SecondStage {
    static final String NAME = "second-stage";
    static final Group REKEYED = new Group("ns", "Rekeyed", "$Default");

    private static final Group TOTALS = new Group("ns", "Totals", "$Default");
    private static final long WINDOW = 4000;

    final SimulatedHub rekeyed;
    private final SimulatedHub totals;
    private final World world;
    private final Pipeline pipeline;

    SecondStage(World world, Pipeline pipeline) {
        this.world = world;
        this.pipeline = pipeline;
        this.rekeyed = new SimulatedHub(world, 2);
        this.totals = new SimulatedHub(world, 1);
        rekeyed.neighbours = Map.of(Pipeline.INPUT.hub(), pipeline.input, Pipeline.JOINED.hub(), pipeline.joined);
    }

    static String keyOf(String firstKey) {
        return "group-" + Math.floorMod(firstKey.hashCode(), 3);
    }

    HostedFunction on(Machine machine) {
        SimulatedOutputs sink = new SimulatedOutputs(world, totals, TOTALS, machine, pipeline.manners);
        Definition definition = new Definition(
                List.of(new Definition.Input(REKEYED.hub(), FunctionPolicy.Key.OF_THE_PARTITION, null, true, false)),
                List.of(new StateType(Declaration.of("count", Long.class, true), Pipeline.JSON)),
                List.of(),
                new Windows.Fixed(WINDOW, WINDOW),
                true,
                Duration.ZERO,
                Duration.ofDays(1));
        Handler handler = call -> {
            Change change = (Change) requireNonNull(call.attachment());
            Scope scope = change.scopes().getFirst();
            State<Long> count = Pipeline.state(scope, 0);
            if (change.method() == Change.Method.CLOSE) {
                call.emit(
                        sink,
                        SimulatedOutputs.Item.of(
                                scope.window().key(),
                                scope.window().key() + " "
                                        + scope.window().start().toEpochMilli() + " " + count.orElse(0L)));
            } else {
                count.set(count.orElse(0L) + 1);
            }
            return machine.after(pipeline.readTime.get());
        };
        return HostedFunction.plain(pipeline.byKey(NAME), rekeyed.logFor(machine, REKEYED), handler)
                .committing(new Effects(
                        List.of(), List.of(sink), Optional.of(definition), pipeline.newMemory(), Effects.LEARN));
    }

    /** The results, each once, as {@code key start count}. */
    List<String> results() {
        return totals.sent().stream()
                .collect(Collectors.toMap(
                        event -> String.valueOf(event.wire.properties().get(NumberedSink.PROPERTY)),
                        event -> new String(event.wire.body(), UTF_8),
                        (first, copy) -> first))
                .values()
                .stream()
                .sorted()
                .toList();
    }

    /** {@code inOrder} says that no call of the first stage has been redriven. */
    void check(History history, boolean inOrder) {
        List<String> found = results();
        List<String> expected = pipeline.sent().stream()
                .collect(Collectors.groupingBy(
                        event -> keyOf(event.key) + " "
                                + event.wire.enqueuedTime().toEpochMilli() / WINDOW * WINDOW,
                        Collectors.counting()))
                .entrySet()
                .stream()
                .map(window -> window.getKey() + " " + window.getValue())
                .sorted()
                .toList();
        long counted = found.stream()
                .mapToLong(result -> Long.parseLong(result.split(" ", -1)[2]))
                .sum();
        history.check(
                inOrder ? found.equals(expected) : counted == pipeline.sent().size(),
                () -> "Exactly once: the second stage gave %s, and not %s"
                        .formatted(
                                found.stream()
                                        .filter(result -> !expected.contains(result))
                                        .toList(),
                                expected.stream()
                                        .filter(result -> !found.contains(result))
                                        .toList()));
    }
}
