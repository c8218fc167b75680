package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.operator.Operator;
import io.millrace.host.internal.operator.StoredState;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.spi.Sink;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.Scope;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import io.millrace.state.internal.values.StateType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function with state from one hub to another, and a second function that reads what it sends. A test may set its fields before it starts a host. */
final class Pipeline {
    static final String FIRST = "first";
    static final String READER = "reader";
    static final Group INPUT = new Group("ns", "In", "$Default");
    static final Group OUTPUT = new Group("ns", "Out", "$Default");

    static final Group JOINED = new Group("ns", "Joined", "$Default");

    static final ObjectMapper JSON = StateType.mapper(new ObjectMapper());

    /** What the first function does in one call of a method. */
    interface Method {
        void call(Change.Method method, Incoming event, Scope scope, Consumer<String> emit) throws Exception;
    }

    final SimulatedHub input;
    final SimulatedHub joined;
    final SimulatedHub output;
    final SimulatedOutputs.Manners manners = new SimulatedOutputs.Manners();
    List<Declaration> states = List.of();
    List<String> timers = List.of();

    @Nullable
    Windows windows;
    /** Whether an event's time is the number that its body begins with. */
    boolean eventTime;

    boolean takesLate;
    Duration grace = Duration.ZERO;
    long stateBytes = 64 << 20;
    boolean readerCommits;
    /** Whether the first function reads {@link #joined} too. */
    boolean joins;

    /** Says for each host that starts whether it keeps state on disk. */
    BooleanSupplier onDisk = () -> false;

    @Nullable
    SecondStage secondStage;

    Method method = (kind, event, scope, emit) -> {};
    Supplier<Duration> callTime = () -> Duration.ZERO;
    Supplier<Duration> readTime = () -> Duration.ZERO;

    private final Simulation sim;
    /** By partition and sequence number. */
    private final NavigableMap<Long, Incoming> read = new TreeMap<>();

    Pipeline(Simulation sim, int inputs, int outputs) {
        this.sim = sim;
        this.input = new SimulatedHub(sim.world, inputs);
        this.output = new SimulatedHub(sim.world, outputs);
        this.joined = new SimulatedHub(sim.world, inputs);
        sim.others = machine -> Stream.concat(
                        Stream.of(first(machine), reader(machine)),
                        Stream.ofNullable(secondStage).map(stage -> stage.on(machine)))
                .toList();
    }

    static String text(Incoming event) {
        return new String(event.body(), UTF_8);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T state(Scope scope, int index) {
        return (T) scope.state(index);
    }

    SentEvent send(String key, String body) {
        return send(KeyHash.partition(key, input.partitions()), key, body);
    }

    SentEvent send(int partition, String key, String body) {
        return input.send(partition, key, EventEncoder.event(null, body.getBytes(UTF_8), null, Map.of()));
    }

    SentEvent sendJoined(String key, String body) {
        return joined.send(
                KeyHash.partition(key, joined.partitions()),
                key,
                EventEncoder.event(null, body.getBytes(UTF_8), null, Map.of()));
    }

    /** All that the first function is to read, in order of time. */
    List<SentEvent> sent() {
        return Stream.concat(input.sent().stream(), joined.sent().stream())
                .sorted(Comparator.comparing(event -> event.wire.enqueuedTime()))
                .toList();
    }

    /** With a disk, the heap holds so little that keys keep leaving it. */
    StateMemory newMemory() {
        return onDisk.getAsBoolean()
                ? new StateMemory(16_000, new StateMemory.Disk(folder -> new MemoryTable(), Path.of("")))
                : new StateMemory(stateBytes);
    }

    /** The bodies of the events that the reader has been called for, however often, by key and in their order. */
    Map<String, List<String>> seen() {
        return read.values().stream()
                .collect(Collectors.groupingBy(
                        event -> event.partitionKey().orElseThrow(),
                        TreeMap::new,
                        Collectors.mapping(Pipeline::text, Collectors.toList())));
    }

    /** Whether both functions have checkpointed all events, and nothing is left to send or to fire. */
    boolean isIdle() {
        return isIdle(input, INPUT)
                && isIdle(output, OUTPUT)
                && (secondStage == null || isIdle(secondStage.rekeyed, SecondStage.REKEYED));
    }

    List<DeadLetter> letters() {
        return stored(() -> sim.appLedger().deadLetters(FIRST).list(DeadLetter.Filter.ALL));
    }

    void redrive() {
        stored(() -> sim.appLedger()
                .putRedrive(
                        Redrive.newId(sim.world.time()).substring(0, 13),
                        Redrive.request(FIRST, DeadLetter.Filter.ALL, 20),
                        null));
    }

    HeadRecords head(Group group, int partition) {
        return new HeadRecords(sim.store.records, group, Integer.toString(partition));
    }

    Optional<JsonNode> committed(String key) {
        return stored(() -> new StoredState(
                        sim.store.records,
                        sim.appLedger().functions().stream()
                                .filter(function -> function.name().equals(FIRST))
                                .findFirst()
                                .orElseThrow())
                .get(Integer.toString(KeyHash.partition(key, input.partitions())), key)
                .map(JsonNode::toString)
                .map(json -> stored(() -> JSON.readTree(json))));
    }

    /** What {@code millrace status} would find of the first function. */
    FunctionView status() {
        Map<String, SimulatedHub> hubs = Map.of(INPUT.hub(), input, JOINED.hub(), joined, OUTPUT.hub(), output);
        return sim.status(group -> hubs.getOrDefault(group.hub(), sim.hub)).functions().stream()
                .filter(function -> function.name().equals(FIRST))
                .findFirst()
                .orElseThrow();
    }

    Operator operator() {
        return sim.operator(FIRST, input, INPUT);
    }

    /** For a read of the store's memory, which cannot fail by itself. */
    static <T> T stored(Callable<T> read) {
        try {
            return read.call();
        } catch (Exception damaged) {
            throw new IllegalStateException(damaged);
        }
    }

    private boolean isIdle(SimulatedHub hub, Group group) {
        Map<String, Checkpoint> checkpoints = stored(new GroupRecords(sim.store.records, group)::checkpoints);
        return IntStream.range(0, hub.partitions()).allMatch(partition -> {
            Checkpoint checkpoint = checkpoints.get(Integer.toString(partition));
            return checkpoint != null
                    && checkpoint.backlog(0, hub.lastNumber(partition)) == 0
                    && (checkpoint.head() == null
                            || (!checkpoint.head().unsent()
                                    && checkpoint.head().wakeAt() == null
                                    && checkpoint.head().joined().values().stream()
                                            .allMatch(finished -> finished == joined.lastNumber(partition))));
        });
    }

    private HostedFunction first(Machine machine) {
        SimulatedOutputs sink = new SimulatedOutputs(sim.world, output, OUTPUT, machine, manners);
        Optional<SimulatedOutputs> rekeying = Optional.ofNullable(secondStage)
                .map(stage -> new SimulatedOutputs(sim.world, stage.rekeyed, SecondStage.REKEYED, machine, manners));
        Definition.TimeReader time =
                event -> Instant.ofEpochMilli(Long.parseLong(text(event).split(" ", -1)[0]));
        Definition definition = new Definition(
                Stream.of(INPUT, JOINED)
                        .limit(joins ? 2 : 1)
                        .map(group -> new Definition.Input(
                                group.hub(),
                                FunctionPolicy.Key.OF_THE_PARTITION,
                                eventTime ? time : null,
                                windows != null,
                                takesLate))
                        .toList(),
                states.stream().map(declared -> new StateType(declared, JSON)).toList(),
                timers,
                windows,
                windows != null,
                grace,
                Duration.ofDays(1));
        Method code = method;
        Handler handler = call -> {
            Incoming event = call.events().getFirst();
            Change change = (Change) requireNonNull(call.attachment());
            for (Scope scope : change.scopes()) {
                code.call(
                        change.method(),
                        event,
                        scope,
                        body -> call.emit(
                                sink,
                                SimulatedOutputs.Item.of(event.partitionKey().orElseThrow(), body)));
            }
            rekeying.filter(unused -> change.method() == Change.Method.TRIGGER)
                    .ifPresent(hub -> call.emit(
                            hub,
                            SimulatedOutputs.Item.of(
                                    SecondStage.keyOf(event.partitionKey().orElseThrow()), text(event))));
            return machine.after(callTime.get());
        };
        return HostedFunction.plain(byKey(FIRST), input.logFor(machine, INPUT), handler)
                .committing(new Effects(
                        joins ? List.of(joined.logFor(machine, JOINED)) : List.of(),
                        Stream.<Sink.Durable<?>>concat(Stream.of(sink), rekeying.stream())
                                .toList(),
                        Optional.of(definition),
                        newMemory(),
                        Effects.LEARN));
    }

    private HostedFunction reader(Machine machine) {
        HostedFunction plain = HostedFunction.plain(
                byKey(READER),
                output.logFor(machine, OUTPUT),
                call -> machine.after(readTime.get()).thenRun(() -> {
                    Incoming event = call.events().getFirst();
                    read.put((Long.parseLong(event.partition()) << 32) + event.sequenceNumber(), event);
                }));
        return readerCommits
                ? plain.committing(
                        new Effects(List.of(), List.of(), Optional.empty(), new StateMemory(stateBytes), Effects.ANY))
                : plain;
    }

    FunctionPolicy byKey(String name) {
        return new FunctionPolicy(
                name,
                Ordering.KEY,
                FunctionPolicy.Key.OF_THE_PARTITION,
                FunctionPolicy.Batching.SINGLE,
                256,
                0,
                Duration.ofMinutes(5),
                sim.function.retry,
                false);
    }
}
