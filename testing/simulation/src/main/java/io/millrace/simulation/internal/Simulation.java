package io.millrace.simulation.internal;

import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Group;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.processor.internal.Host;
import io.millrace.processor.internal.HostHealth;
import io.millrace.processor.internal.HostOptions;
import io.millrace.processor.internal.HostedFunction;
import io.millrace.processor.internal.operator.Operator;
import io.millrace.processor.internal.partition.PartitionObserver;
import io.millrace.store.internal.MemoryStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** One function on one hub, with as many hosts as a test starts. A test may set the public fields before it starts one. */
public final class Simulation {
    /** A host on its machine. */
    public record Instance(Machine machine, Host host) {
        /** As SIGTERM does. */
        public void stop() {
            host.stop().thenRun(machine::exit);
        }
    }

    public final World world;
    public final SimulatedHub hub;
    public final SimulatedStore store;
    public final SimulatedFunction function;
    public final History history;
    public final GroupLedger ledger;
    public final List<String> warnings = LogCapture.begin();

    public String app = "app";
    public String functionName = SimulatedFunction.NAME;
    public Group group = new Group("ns", "Readings", "$Default");
    public HostedFunction.Settings settings = HostedFunction.Settings.DEFAULTS;
    public PartitionObserver observer = PartitionObserver.NONE;
    public long bufferBytes = 64 << 20;
    public Duration drainTime = Duration.ofSeconds(20);

    private final List<Instance> instances = new ArrayList<>();
    private int machines;

    public Simulation(long seed, int partitions) {
        world = new World(seed);
        MemoryStore records = new MemoryStore(world::time);
        ledger = new GroupLedger(records, group);
        hub = new SimulatedHub(world, partitions);
        history = new History(world, hub, ledger);
        store = new SimulatedStore(world, records, history);
        function = new SimulatedFunction(world, hub, history);
    }

    public Instance startHost() {
        Machine machine = machine("host");
        HostedFunction hosted = new HostedFunction(
                function.policy(functionName),
                group,
                "",
                hub.sourceFor(machine),
                () -> function.on(machine),
                Optional.empty(),
                observer,
                settings);
        Host host = new Host(
                store.environmentOf(machine),
                new HostOptions(app, machine.name, bufferBytes, drainTime),
                List.of(hosted));
        host.start();
        instances.add(new Instance(machine, host));
        return instances.getLast();
    }

    public SdkPeer startSdkPeer() {
        history.sdkHostsPresent = true;
        Machine machine = machine("sdk");
        return new SdkPeer(world, machine, store.environmentOf(machine), hub, group);
    }

    public Operator operator() {
        Machine machine = machine("operator");
        return new Operator(
                store.environmentOf(machine),
                new PublishedFunction(app, functionName, "", group, false),
                hub.sourceFor(machine));
    }

    public AppLedger appLedger() {
        return new AppLedger(store.records, app);
    }

    public List<Instance> liveHosts() {
        return instances.stream()
                .filter(instance -> !instance.machine().isDead())
                .toList();
    }

    /** Sends small events now, to each partition in turn, with twenty keys in each. */
    public List<SentEvent> send(int events) {
        return IntStream.range(0, events).mapToObj(unused -> sendOne()).toList();
    }

    public void sendSteadily(int perSecond, Duration duration) {
        Duration gap = Duration.ofSeconds(1).dividedBy(perSecond);
        for (Duration at = gap; at.compareTo(duration) <= 0; at = at.plus(gap)) {
            world.after(at, this::sendOne);
        }
    }

    public void runFor(Duration duration) {
        world.runUntil(() -> false, duration);
    }

    /** Says whether the condition came to hold in time. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        return world.runUntil(condition, limit);
    }

    /** Says whether every partition came to be checkpointed at its end in time. */
    public boolean catchUp(Duration limit) {
        return runUntil(history::caughtUp, limit);
    }

    public HostHealth health(Instance instance) {
        CompletableFuture<HostHealth> health = instance.host().health();
        runUntil(health::isDone, Duration.ofMinutes(1));
        return health.resultNow();
    }

    private SentEvent sendOne() {
        int number = hub.sent().size();
        int partition = number % hub.partitions();
        return hub.send(partition, partition + "-" + number / hub.partitions() % 20, 10);
    }

    private Machine machine(String kind) {
        return new Machine(world, kind + ++machines);
    }
}
