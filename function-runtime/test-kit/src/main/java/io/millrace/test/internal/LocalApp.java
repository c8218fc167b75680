package io.millrace.test.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.common.internal.Problem;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.TestHook;
import io.millrace.functions.internal.app.AppHost;
import io.millrace.host.internal.HostHealth;
import io.millrace.host.internal.function.Held;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.source.internal.HubEvent;
import io.millrace.source.internal.HubSink;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import io.quarkus.arc.All;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The app under test: its host, and the hubs that it uses. */
@Singleton
@Unremovable
public class LocalApp {
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration POLL = Duration.ofMillis(10);

    private final AppHost host;
    private final Connections connections;
    private final List<TestHook> hooks;

    /** By hub and then partition, the last event before this test. */
    private final Map<String, Map<String, Long>> startedAfter = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Null until the first reset. */
    private @Nullable Store store;

    LocalApp(AppHost host, Connections connections, @All List<TestHook> hooks) {
        this.hooks = hooks;
        this.host = host;
        this.connections = connections;
    }

    /** Whether every function reads from this machine. Otherwise a reset would take partitions from real instances. */
    private boolean isLocal() {
        return connections.inUse().stream()
                .allMatch(endpoint -> endpoint.client().namespace().isLocal());
    }

    public void reset() {
        requireLocal();
        Store empty = new MemoryStore(InstantSource.system());
        store = empty;
        host.startAfresh(
                empty,
                () -> hooks.forEach(hook -> unchecked(() -> {
                    hook.reset();
                    return true;
                })));
        awaitIdle(PATIENCE);
        connections.inUse().forEach(endpoint -> startedAfter.put(endpoint.hub(), ends(endpoint.hub())));
    }

    public void skipTime(Duration duration) {
        host.skipTime(duration);
    }

    /** Gives work to the trigger of this kind and name. */
    public void put(String kind, String name, byte[] body) {
        unchecked(() -> {
            hook(kind).put(name, body);
            return true;
        });
    }

    public List<byte[]> contents(String kind, String name) {
        return unchecked(() -> hook(kind).read(name));
    }

    public HubClient client(String hub) {
        store();
        return connections.inUse().stream()
                .filter(endpoint -> endpoint.hub().equalsIgnoreCase(hub))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The app uses no hub '%s'. It uses: %s."
                        .formatted(
                                hub,
                                connections.inUse().stream()
                                        .map(HubSink::hub)
                                        .distinct()
                                        .collect(joining(", ")))))
                .client();
    }

    public DeadLetters deadLetters(String function) {
        List<String> names = host.hosted().stream().map(HostedFunction::name).toList();
        if (!names.contains(function)) {
            throw new IllegalArgumentException(
                    "The app runs no function '%s'. It runs: %s.".formatted(function, String.join(", ", names)));
        }
        return new AppRecords(store(), host.app()).deadLetters(function);
    }

    public void awaitIdle(Duration patience) {
        store();
        long deadline = System.nanoTime() + patience.toNanos();
        for (Optional<String> work = anyUnfinished(); work.isPresent(); work = anyUnfinished()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("After " + patience.toMillis() + " ms, " + work.get());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** What a hub has received since the reset, by time and then by partition. */
    public List<HubEvent> read(String hub) {
        List<HubEvent> events = new ArrayList<>();
        ends(hub).forEach((partition, last) -> {
            long after = startedAfter.getOrDefault(hub, Map.of()).getOrDefault(partition, -1L);
            if (last > after) {
                events.addAll(read(hub, partition, after, Math.toIntExact(last - after)));
            }
        });
        events.sort(Comparator.comparing(HubEvent::enqueuedTime));
        return events;
    }

    /** Work may pass to a function that has been looked at already, so it is idle only if no call has succeeded during a whole look. */
    private Optional<String> anyUnfinished() {
        long before = successes();
        return unfinished()
                .or(() -> successes() == before ? unfinished() : Optional.of("the functions are still being called."));
    }

    private long successes() {
        return host.health().stream()
                .flatMap(health -> health.join().member().duties().stream())
                .mapToLong(duty -> duty.work().successes())
                .sum();
    }

    private static String faults(HostHealth health) {
        return health.faults().stream().map(Problem::text).collect(joining(" "));
    }

    private TestHook hook(String kind) {
        store();
        return hooks.stream()
                .filter(hook -> hook.kind().equals(kind))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "The app has no " + kind + ". That takes the dependency io.millrace:millrace-" + kind + "."));
    }

    private static <T> T unchecked(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception failure) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
    }

    /** Positions are read before ends: a function that has finished an event has stored what that led to. */
    private Optional<String> unfinished() {
        Optional<HostHealth> health = host.health().map(CompletableFuture::join);
        for (HostedFunction function : host.hosted()) {
            if (health.orElseThrow().starting().contains(function.name())) {
                return Optional.of(function.name() + " has not started. " + faults(health.get()));
            } else if (function.trigger() instanceof LeasedMessages
                    && !contents("queue", function.group().hub()).isEmpty()) {
                return Optional.of(function.name() + " has not emptied its queue. " + faults(health.get()));
            } else if (!(function.trigger() instanceof PartitionedLog)) {
                continue;
            }
            List<Held> held = health.orElseThrow().partitions().getOrDefault(function.name(), List.of());
            for (Group group : Stream.concat(
                            Stream.of(function.group()),
                            function.joined().stream().map(PartitionedLog::group))
                    .toList()) {
                Map<String, Long> finished = held.stream()
                        .filter(partition -> !partition.figures().busy())
                        .collect(Collectors.toMap(
                                partition -> partition.report().partition(),
                                partition -> partition
                                        .figures()
                                        .joined()
                                        .getOrDefault(
                                                group.place(),
                                                partition.report().finished())));
                for (var end : ends(group.hub()).entrySet()) {
                    if (finished.getOrDefault(end.getKey(), Long.MIN_VALUE) < end.getValue()) {
                        return Optional.of("%s has not caught up in partition %s of '%s'. %s"
                                .formatted(function.name(), end.getKey(), group.hub(), faults(health.get())));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private Map<String, Long> ends(String hub) {
        HubClient client = client(hub);
        Map<String, Long> ends = new LinkedHashMap<>();
        client.hub(hub)
                .join()
                .partitions()
                .forEach(partition -> ends.put(
                        partition, client.partition(hub, partition).join().lastSequenceNumber()));
        return ends;
    }

    private List<HubEvent> read(String hub, String partition, long after, int count) {
        List<HubEvent> events = new ArrayList<>();
        CompletableFuture<List<HubEvent>> all = new CompletableFuture<>();
        Subscription.Listener listener = new Subscription.Listener() {
            @Override
            public void opened() {}

            @Override
            public void received(List<WireEvent> batch) {
                batch.forEach(event -> events.add(new HubEvent(hub, partition, event)));
                if (events.size() == count) {
                    all.complete(events);
                }
            }

            @Override
            public void failed(HubException failure) {
                all.completeExceptionally(failure);
            }
        };
        HubClient client = client(hub);
        return client.loop()
                .submit(() -> {
                    Subscription link = client.subscribe(
                            new Subscription.Request(
                                    hub, "millrace-test", partition, StartPosition.afterSequenceNumber(after), false),
                            listener);
                    link.request(count);
                    return all.whenComplete((read, failure) -> link.close());
                })
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** A test that reaches the hub other than by a field has had no reset, so it gets one at its first use. */
    private Store store() {
        if (store == null) {
            reset();
        }
        return requireNonNull(store);
    }

    private void requireLocal() {
        if (!isLocal()) {
            throw new IllegalStateException(
                    "TestHub works only with a hub on this machine. Leave millrace.connection unset in tests, for example by giving it as %prod.millrace.connection.");
        }
    }
}
