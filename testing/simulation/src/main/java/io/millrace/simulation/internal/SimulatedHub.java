package io.millrace.simulation.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.source.internal.HubLog;
import io.millrace.source.internal.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hub with the service's rules for positions and epochs, to which things can be done that the local hub cannot do. */
public final class SimulatedHub {
    private static final class Log {
        final NavigableMap<Long, SentEvent> kept = new TreeMap<>();
        final Map<String, SentEvent> lastOfKey = new HashMap<>();

        @Nullable
        SentEvent last;

        long first;

        @Nullable
        SimulatedLink reader;

        long lastNumber() {
            return last == null ? -1 : last.sequenceNumber;
        }
    }

    /** What the service does with a position that has expired is not confirmed, so it can be either. */
    public boolean refusesExpiredPositions;

    public boolean newLinksAreSilent;

    /** By how many events a partition's description lags behind at each end, as users of the service have seen. */
    public int descriptionLag;

    /** Where each link has asked to start. */
    public final List<StartPosition> starts = new ArrayList<>();

    /** The hubs of its namespace, by name. */
    Map<String, SimulatedHub> neighbours = Map.of();

    private final World world;
    private final List<SentEvent> sent = new ArrayList<>();
    private final Map<String, SentEvent> byId = new HashMap<>();
    private final Map<String, List<SentEvent>> byLog = new HashMap<>();
    private List<Log> logs = new ArrayList<>();
    private Instant createdAt;
    private boolean down;

    SimulatedHub(World world, int partitions) {
        this.world = world;
        this.createdAt = world.time().minus(Duration.ofDays(1));
        addPartitions(partitions);
    }

    public int partitions() {
        return logs.size();
    }

    public List<SentEvent> sent() {
        return sent;
    }

    public int linksOpened() {
        return starts.size();
    }

    public SentEvent send(int partition, String key, int size) {
        return send(partition, key, EventEncoder.event(null, new byte[size], null, Map.of()));
    }

    /** {@code encoded} is as {@link EventEncoder#event} makes it. */
    public SentEvent send(int partition, String key, byte[] encoded) {
        Log log = logs.get(partition);
        long number = log.lastNumber() + 1;
        WireEvent wire =
                new WireEvent(EventEncoder.stamped(new WireEvent(encoded), key, number, 100 * number, world.time()));
        SentEvent event = new SentEvent(createdAt, partition, key, wire, log.last, log.lastOfKey.get(key));
        log.kept.put(number, event);
        log.last = event;
        log.lastOfKey.put(key, event);
        sent.add(event);
        byLog.computeIfAbsent(createdAt + "/" + partition, unused -> new ArrayList<>())
                .add(event);
        byId.put(id(Integer.toString(partition), number, wire.enqueuedTime()), event);
        Optional.ofNullable(log.reader).ifPresent(SimulatedLink::deliverSoon);
        return event;
    }

    public void addPartitions(int count) {
        IntStream.range(0, count).forEach(unused -> logs.add(new Log()));
    }

    /** Drops the events before this number. */
    public void expire(int partition, long first) {
        Log log = logs.get(partition);
        log.first = Math.max(log.first, Math.min(first, log.lastNumber() + 1));
        log.kept.headMap(log.first).values().forEach(event -> event.expired = true);
        log.kept.headMap(log.first).clear();
    }

    /** Says that no host need handle an event, since it came before the function's start. */
    public void excuse(SentEvent event) {
        event.excused = true;
    }

    /** Drops an event from the middle, as compaction does. */
    public void compact(SentEvent event) {
        logs.get(event.partition).kept.remove(event.sequenceNumber);
        event.excused = true;
    }

    /** Puts an empty hub in this one's place: a recreated one, or with an older {@code created} the other side of an alias. */
    public void replace(Instant created) {
        breakLinks();
        int partitions = partitions();
        logs = new ArrayList<>();
        createdAt = created.truncatedTo(ChronoUnit.MILLIS);
        addPartitions(partitions);
        world.happened("new log");
    }

    public void goDown(Duration duration) {
        down = true;
        breakLinks();
        world.happened("hub outage");
        world.after(duration, () -> down = false);
    }

    /** Each of these says whether there was a link to do it to. */
    public boolean detach(int partition) {
        return toReader(partition, "detached link", link -> link.fail(Kind.TRANSIENT, "The link was detached."));
    }

    public boolean steal(int partition) {
        return toReader(
                partition,
                "stolen link",
                link -> link.fail(Kind.STOLEN, "New receiver 'stranger' has taken this partition."));
    }

    public boolean silence(int partition) {
        return toReader(partition, "silent link", link -> link.silent = true);
    }

    /** The events after a number in one partition of some log, whether or not they are still kept. */
    List<SentEvent> sent(Instant log, int partition, long after) {
        List<SentEvent> all = byLog.getOrDefault(log + "/" + partition, List.of());
        return all.subList(Math.clamp(after + 1, 0, all.size()), all.size());
    }

    Instant createdAt() {
        return createdAt;
    }

    long lastNumber(int partition) {
        return logs.get(partition).lastNumber();
    }

    SentEvent find(String partition, long sequenceNumber, Instant enqueuedTime) {
        return requireNonNull(byId.get(id(partition, sequenceNumber, enqueuedTime)));
    }

    PartitionedLog logFor(Machine machine, Group group) {
        return new HubLog(machine, sourceFor(machine), group, "", "");
    }

    Source sourceFor(Machine machine) {
        return new Source() {
            @Override
            public CompletableFuture<HubProperties> describe() {
                return ask(machine, SimulatedHub.this::description);
            }

            @Override
            public CompletableFuture<PartitionProperties> describe(String partition) {
                return ask(machine, () -> description(partition));
            }

            @Override
            public Subscription open(String partition, StartPosition start, Subscription.Listener listener) {
                SimulatedLink link = new SimulatedLink(world, machine, start, listener, newLinksAreSilent);
                world.after(world.millisBetween(5, 30), () -> attach(link, logs.get(Integer.parseInt(partition))));
                return link;
            }

            @Override
            public Optional<Source> neighbour(Group other) {
                return Optional.ofNullable(neighbours.get(other.hub())).map(hub -> hub.sourceFor(machine));
            }
        };
    }

    /** Answers at once and takes no link, as a status command sees the hub. */
    Source onlooker() {
        return new Source() {
            @Override
            public CompletableFuture<HubProperties> describe() {
                return down ? failedFuture(unreachable()) : completedFuture(description());
            }

            @Override
            public CompletableFuture<PartitionProperties> describe(String partition) {
                return completedFuture(description(partition));
            }

            @Override
            public Subscription open(String partition, StartPosition start, Subscription.Listener listener) {
                return new Subscription() {
                    @Override
                    public void request(int events) {
                        listener.received(List.of(requireNonNull(logs.get(Integer.parseInt(partition))
                                        .kept
                                        .ceilingEntry(start.least()))
                                .getValue()
                                .wire));
                    }

                    @Override
                    public void close() {}
                };
            }
        };
    }

    private HubProperties description() {
        return new HubProperties(
                createdAt,
                IntStream.range(0, partitions()).mapToObj(Integer::toString).toList());
    }

    private PartitionProperties description(String partition) {
        Log log = logs.get(Integer.parseInt(partition));
        return log.last == null
                ? new PartitionProperties(0, -1, "-1", Instant.EPOCH)
                : new PartitionProperties(
                        Math.max(0, log.first - descriptionLag),
                        log.lastNumber() - descriptionLag,
                        log.last.wire.offset(),
                        log.last.wire.enqueuedTime());
    }

    private void attach(SimulatedLink link, Log to) {
        StartPosition start = link.start;
        starts.add(start);
        long number = start.annotation().equals(Wire.OFFSET)
                ? Math.floorDiv(Long.parseLong(start.value()), 100)
                : Long.parseLong(start.value());
        boolean byTime = start.annotation().equals(Wire.ENQUEUED_TIME);
        if (link.machine.cutOffFromHub) {
            return;
        }
        if (down) {
            link.fail(Kind.TRANSIENT, "Cannot connect to the hub.");
        } else if (!byTime
                && (number > to.lastNumber() || (refusesExpiredPositions && number >= 0 && number < to.first))) {
            link.fail(Kind.BAD_POSITION, "The supplied position is invalid.");
        } else if (link.isOpen()) {
            Optional.ofNullable(to.reader)
                    .ifPresent(old -> old.fail(
                            Kind.STOLEN, "New receiver '" + link.machine.name + "' has taken this partition."));
            to.reader = link;
            link.attached(
                    to.kept,
                    byTime
                            ? to.kept.values().stream()
                                    .filter(event -> event.wire.enqueuedTime().toEpochMilli() >= start.least())
                                    .mapToLong(event -> event.sequenceNumber)
                                    .findFirst()
                                    .orElse(to.lastNumber() + 1)
                            : number + (start.inclusive() ? 0 : 1));
        }
    }

    private static HubException unreachable() {
        return new HubException(Kind.TRANSIENT, "Cannot connect to the hub.");
    }

    private static String id(String partition, long sequenceNumber, Instant enqueuedTime) {
        return partition + "/" + sequenceNumber + "/" + enqueuedTime.toEpochMilli();
    }

    private <T> CompletableFuture<T> ask(Machine machine, Supplier<T> answer) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        world.after(world.millisBetween(2, 15), () -> {
            T value = down || machine.cutOffFromHub ? null : answer.get();
            machine.schedule(machine.cutOffFromHub ? Duration.ofSeconds(30) : world.millisBetween(2, 15), () -> {
                if (value == null) {
                    reply.completeExceptionally(unreachable());
                } else {
                    reply.complete(value);
                }
            });
        });
        return reply;
    }

    private boolean toReader(int partition, String fault, Consumer<SimulatedLink> action) {
        SimulatedLink link = logs.get(partition).reader;
        boolean open = link != null && link.isOpen() && !link.machine.isDead();
        if (link != null && open) {
            action.accept(link);
            world.happened(fault);
        }
        return open;
    }

    private void breakLinks() {
        logs.stream()
                .flatMap(log -> Stream.ofNullable(log.reader))
                .forEach(link -> link.fail(Kind.TRANSIENT, "The connection was lost."));
    }
}
