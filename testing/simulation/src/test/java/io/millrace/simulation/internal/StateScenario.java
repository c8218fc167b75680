package io.millrace.simulation.internal;

import io.millrace.amqp.internal.KeyHash;
import io.millrace.api.MapState;
import io.millrace.api.State;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.Simulation.Instance;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.values.Declaration;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;

/** What tests of state share: a function that adds up each key's numbers, and raises an alarm ten minutes after a key's last. */
abstract class StateScenario extends Scenario {
    Pipeline pipeline;
    Predicate<Change.Method> fails = method -> false;

    @BeforeEach
    void sumAndWatch() {
        hubWith(1);
        pipeline = new Pipeline(sim, 2, 2);
        pipeline.states = List.of(
                Declaration.of("sum", Long.class, false),
                new Declaration("notes", Long.class, String.class, 1, null, false, Map.of()));
        pipeline.timers = List.of("silent");
        pipeline.method = (method, event, scope, emit) -> {
            State<Long> sum = Pipeline.state(scope, 0);
            if (method == Change.Method.TIMER) {
                emit.accept("silent");
            } else {
                String[] words = Pipeline.text(event).split(" ", -1);
                sum.set(sum.orElse(0L) + Long.parseLong(words[0]));
                if (words.length > 1) {
                    Pipeline.<MapState<Long, String>>state(scope, 1).put(event.sequenceNumber(), words[1]);
                }
                scope.set("silent", Duration.ofMinutes(10));
                emit.accept("sum " + sum.orElse(0L));
            }
            if (fails.test(method)) {
                throw new IllegalStateException("It went wrong");
            }
        };
    }

    /** Sends numbers under one key, and gives the hosts time to commit them. */
    void add(String key, long... numbers) {
        LongStream.of(numbers).forEach(number -> pipeline.send(key, Long.toString(number)));
        sim.runFor(seconds(15));
    }

    /** Sends an event that leaves too much state for a head to hold. */
    void addBulk(String key, int bytes) {
        byte[] noise = new byte[bytes];
        sim.world.random.nextBytes(noise);
        pipeline.send(key, "0 " + Base64.getEncoder().encodeToString(noise));
    }

    List<String> seen(String key) {
        return pipeline.seen().getOrDefault(key, List.of());
    }

    long committedSum(String key) {
        return pipeline.committed(key)
                .map(state -> state.at("/state/sum").asLong(-1))
                .orElse(-1L);
    }

    int partitionOf(String key) {
        return KeyHash.partition(key, pipeline.input.partitions());
    }

    Head head(String key) throws IOException {
        return pipeline.head(Pipeline.INPUT, partitionOf(key))
                .head()
                .orElseThrow()
                .value();
    }

    Instance replace(Instance host) {
        stop(host);
        Instance next = sim.startHost();
        sim.runFor(seconds(15));
        return next;
    }

    void finish(CompletableFuture<?> command) {
        runUntil(command::isDone, seconds(90));
        command.join();
        sim.runFor(seconds(20));
    }

    void rewind(Place to, StateChoice choice) {
        finish(pipeline.operator().rewind(Map.of("0", to, "1", to), choice, move -> {}));
    }
}
