package io.millrace.functions.internal.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.millrace.engine.internal.call.Handler;
import io.millrace.functions.internal.CallWrapper;
import io.millrace.functions.internal.ConfiguredFunction;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.app.AppHost;
import io.millrace.functions.internal.app.BuildFacts;
import io.millrace.functions.internal.app.PartitionWatcher;
import io.millrace.host.internal.HostHealth;
import io.millrace.host.internal.function.Held;
import io.millrace.host.internal.partition.PartitionObserver;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Reports to Micrometer, by function and partition. */
@Singleton
public class Meters implements CallWrapper, PartitionWatcher {
    private static final Duration FRESH_FOR = Duration.ofMillis(500);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private record CallMeters(Counter events, Timer succeeded, Timer failed, Counter retries) {}

    private final MeterRegistry registry;
    private final Instance<AppHost> host;
    private Optional<HostHealth> health = Optional.empty();
    private long askedAt = System.nanoTime() - FRESH_FOR.toNanos();

    private final Tags app;
    private final Map<String, FunctionDescription> descriptions = new ConcurrentHashMap<>();

    Meters(MeterRegistry registry, Instance<AppHost> host, BuildFacts build) {
        this.app = Tags.of("app", build.app());
        this.registry = registry;
        this.host = host;
        Gauge.builder(
                        "millrace.buffer",
                        () -> health().map(HostHealth::bufferedBytes).orElse(0L))
                .tags(app)
                .baseUnit("bytes")
                .description("Waiting events and unsent outputs")
                .register(registry);
    }

    @Override
    public Handler around(ConfiguredFunction function, Handler handler) {
        descriptions.put(function.description().name(), function.description());
        Map<String, CallMeters> byPartition = new ConcurrentHashMap<>();
        return call -> {
            CallMeters meters = byPartition.computeIfAbsent(
                    call.events().getFirst().partition(),
                    partition -> callMeters(tags(function.description().name(), partition)));
            if (call.attempt() > 1) {
                meters.retries().increment();
            }
            long began = System.nanoTime();
            return Outcomes.watch(handler, call, failure -> {
                (failure == null ? meters.succeeded() : meters.failed())
                        .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
                meters.events().increment(failure == null ? call.events().size() : 0);
            });
        };
    }

    @Override
    public PartitionObserver of(String function) {
        Map<String, List<Meter>> gauges = new ConcurrentHashMap<>();
        return new PartitionObserver() {
            @Override
            public void assigned(String partition) {
                // From zero, so that the first dead letter shows as a rise.
                deadLetters(function, partition);
                handovers(function, partition, "gained").increment();
                StateMeters ofState = new StateMeters(
                        registry,
                        tags(function, partition),
                        () -> held(function, partition).map(Held::figures));
                gauges.put(
                        partition,
                        Stream.concat(
                                        gauges(function, partition).stream(),
                                        ofState.register(requireNonNull(descriptions.get(function))).stream())
                                .toList());
            }

            @Override
            public void revoked(String partition, boolean lost) {
                handovers(function, partition, lost ? "lost" : "given").increment();
                // The next owner reports them, and a sum over instances must not count both.
                requireNonNullElse(gauges.remove(partition), List.<Meter>of()).forEach(registry::remove);
            }

            @Override
            public void deadLettered(String partition) {
                deadLetters(function, partition).increment();
            }
        };
    }

    private CallMeters callMeters(Tags tags) {
        Function<String, Timer> calls = outcome -> Timer.builder("millrace.calls")
                .description("Calls of a function")
                .tags(tags.and("outcome", outcome))
                .register(registry);
        return new CallMeters(
                counter("millrace.events", "Events in calls that succeeded", tags),
                calls.apply("success"),
                calls.apply("failure"),
                counter("millrace.retries", "Calls for an event that had failed", tags));
    }

    private Counter deadLetters(String function, String partition) {
        return counter("millrace.dead.letters", "Events that were given up on", tags(function, partition));
    }

    private Counter handovers(String function, String partition, String kind) {
        return counter(
                "millrace.handovers",
                "Partitions gained, given away in a planned move, or lost",
                tags(function, partition).and("kind", kind));
    }

    private Optional<Held> held(String function, String partition) {
        return health().stream()
                .flatMap(now -> now.partitions().getOrDefault(function, List.of()).stream())
                .filter(held -> held.report().partition().equals(partition))
                .findFirst();
    }

    private List<Meter> gauges(String function, String partition) {
        Function<ToDoubleFunction<Held>, Supplier<Number>> reading = value ->
                () -> held(function, partition).map(value::applyAsDouble).orElse(Double.NaN);
        Tags tags = tags(function, partition);
        return List.of(
                Gauge.builder("millrace.backlog", reading.apply(held -> (double)
                                Math.max(0, held.report().last() - held.report().finished())))
                        .baseUnit("events")
                        .description("Events that are still to be handled")
                        .tags(tags)
                        .register(registry),
                Gauge.builder("millrace.backlog.age", reading.apply(Meters::ageInSeconds))
                        .baseUnit("seconds")
                        .description("How long the oldest of them has waited")
                        .tags(tags)
                        .register(registry),
                Gauge.builder("millrace.expired", reading.apply(held -> (double) held.expired()))
                        .baseUnit("events")
                        .description("Events that have ever expired unread")
                        .tags(tags)
                        .register(registry));
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    /** One answer from the host's loop serves all the gauges of a scrape. */
    private synchronized Optional<HostHealth> health() {
        if (System.nanoTime() - askedAt >= FRESH_FOR.toNanos()) {
            health = host.get()
                    .health()
                    .flatMap(asked -> asked.thenApply(Optional::of)
                            .completeOnTimeout(Optional.empty(), PATIENCE.toSeconds(), TimeUnit.SECONDS)
                            .join());
            askedAt = System.nanoTime();
        }
        return health;
    }

    private static double ageInSeconds(Held held) {
        Long enqueued = held.report().oldestWaiting();
        return enqueued == null ? 0 : Math.max(0, System.currentTimeMillis() - enqueued) / 1000.0;
    }

    private Tags tags(String function, String partition) {
        return app.and("function", function, "partition", partition);
    }
}
