package io.millrace.simulation.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Stored;
import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;

/** Behaves as Microsoft's processors do: takes its share without asking, and checkpoints without a condition. */
public final class SdkPeer {
    private static final Duration PASS_INTERVAL = Duration.ofSeconds(30);

    public final Machine machine;

    private final World world;
    private final SimulatedHub hub;
    private final Environment env;
    private final GroupRecords ledger;
    private final Map<String, Subscription> links = new TreeMap<>();

    SdkPeer(World world, Machine machine, Environment env, SimulatedHub hub, Group group) {
        this.world = world;
        this.machine = machine;
        this.env = env;
        this.hub = hub;
        this.ledger = new GroupRecords(env.store(), group);
        world.happened("SDK peer");
        machine.execute(this::pass);
    }

    private void pass() {
        env.io()
                .call(this::claim)
                .thenAccept(owned -> owned.forEach(
                        (partition, after) -> links.computeIfAbsent(partition, unused -> read(partition, after))));
        machine.schedule(PASS_INTERVAL, this::pass);
    }

    /** Renews what it has, takes free partitions up to its share, and failing that steals one from whoever has most. */
    private Map<String, Long> claim() throws IOException {
        Map<String, Stored<Ownership>> found = ledger.ownerships();
        Map<String, List<String>> byOwner = new TreeMap<>(Map.of(machine.name, new ArrayList<>()));
        Queue<String> free = new ArrayDeque<>();
        for (int i = 0; i < hub.partitions(); i++) {
            Stored<Ownership> stored = found.get(Integer.toString(i));
            if (stored == null
                    || stored.value().owner().isEmpty()
                    || stored.modified().plusSeconds(120).isBefore(world.time())) {
                free.add(Integer.toString(i));
            } else {
                byOwner.computeIfAbsent(stored.value().owner(), unused -> new ArrayList<>())
                        .add(Integer.toString(i));
            }
        }
        List<String> mine = requireNonNull(byOwner.get(machine.name));
        List<String> most = Collections.max(byOwner.values(), Comparator.comparingInt(List::size));
        if (free.isEmpty() && most.size() > mine.size() + 1) {
            mine.add(most.get(world.random.nextInt(most.size())));
        }
        while (!free.isEmpty() && mine.size() < Math.ceilDiv(hub.partitions(), byOwner.size())) {
            mine.add(free.remove());
        }
        Map<String, Long> owned = new TreeMap<>();
        for (String partition : mine) {
            ledger.putOwnership(
                    partition,
                    new Ownership(machine.name, ""),
                    Optional.ofNullable(found.get(partition))
                            .map(Stored::version)
                            .orElse(null));
            owned.put(
                    partition,
                    ledger.checkpoint(partition)
                            .map(stored -> Math.max(-1, stored.value().sequenceNumber()))
                            .orElse(-1L));
        }
        return owned;
    }

    private Subscription read(String partition, long after) {
        Subscription link = hub.sourceFor(machine)
                .open(partition, StartPosition.afterSequenceNumber(after), new Subscription.Listener() {
                    @Override
                    public void opened() {}

                    @Override
                    public void received(List<WireEvent> events) {
                        events.forEach(event ->
                                hub.find(partition, event.sequenceNumber(), event.enqueuedTime()).excused = true);
                        String name = ledger.group().path() + "/checkpoint/" + partition;
                        Map<String, String> metadata = Map.of(
                                "offset",
                                events.getLast().offset(),
                                "sequencenumber",
                                Long.toString(events.getLast().sequenceNumber()));
                        machine.schedule(world.millisBetween(0, 5), () -> checkpoint(name, metadata));
                    }

                    @Override
                    public void failed(HubException failure) {
                        links.remove(partition);
                    }
                });
        link.request(Integer.MAX_VALUE);
        return link;
    }

    private void checkpoint(String name, Map<String, String> metadata) {
        env.io()
                .call(() -> env.store()
                                .update(name, metadata, Entry.ANY_VERSION)
                                .isPresent()
                        || env.store().create(name, metadata, new byte[0]).isPresent());
    }
}
