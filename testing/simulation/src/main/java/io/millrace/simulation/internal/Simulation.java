package io.millrace.simulation.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.host.internal.Host;
import io.millrace.host.internal.HostHealth;
import io.millrace.host.internal.HostOptions;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.operator.Operator;
import io.millrace.host.internal.partition.PartitionObserver;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.view.AppReader;
import io.millrace.host.internal.view.AppView;
import io.millrace.source.internal.HubLog;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An app with as many hosts as a test starts. One function is watched, and some versions of the app have a second. A test may set the public fields before it starts one. */
public final class Simulation {
    private static final Group SECOND_GROUP = new Group("ns", "Second", "$Default");

    /** A host on its machine. */
    public record Instance(Machine machine, Host host) {
        /** As SIGTERM does. */
        public void stop() {
            machine.stopping = true;
            host.stop().thenRun(machine::exit);
        }
    }

    public final World world;
    public final SimulatedHub hub;
    public final SimulatedStore store;
    public final SimulatedFunction function;
    public final History history;
    public final GroupRecords ledger;
    public final List<String> warnings = LogCapture.begin();

    public String app = "app";
    public String functionName = SimulatedFunction.NAME;
    public Group group = new Group("ns", "Readings", "$Default");
    public HostedFunction.Settings settings = HostedFunction.Settings.DEFAULTS;
    public String build = "1";
    public boolean withSecondFunction;
    /** Further functions for each host, which the history does not watch. */
    public Function<Machine, List<HostedFunction>> others = machine -> List.of();

    public PartitionObserver observer = PartitionObserver.NONE;
    public long bufferBytes = 64 << 20;
    public Duration drainTime = Duration.ofSeconds(20);

    private final List<Instance> instances = new ArrayList<>();
    private final SimulatedHub secondHub;
    private int machines;

    public Simulation(long seed, int partitions) {
        world = new World(seed);
        MemoryStore records = new MemoryStore(world::time);
        ledger = new GroupRecords(records, group);
        hub = new SimulatedHub(world, partitions);
        history = new History(world, hub, ledger);
        store = new SimulatedStore(world, records, history);
        function = new SimulatedFunction(world, hub, history);
        secondHub = new SimulatedHub(world, 1);
        new StallCheck(this);
    }

    public Instance startHost() {
        Machine machine = machine("host");
        List<HostedFunction> hosted = new ArrayList<>();
        Handler handler = function.on(machine);
        hosted.add(new HostedFunction(
                function.policy(functionName),
                hub.logFor(machine, group),
                () -> handler,
                Optional.empty(),
                observer,
                settings,
                Optional.empty()));
        if (withSecondFunction) {
            hosted.add(HostedFunction.plain(
                    FunctionPolicy.plain("second"),
                    secondHub.logFor(machine, SECOND_GROUP),
                    call -> completedFuture(true)));
        }
        List<HostedFunction> unwatched = others.apply(machine);
        unwatched.forEach(other -> history.unwatched.add(other.name()));
        hosted.addAll(unwatched);
        Host host = new Host(
                store.environmentOf(machine),
                Engine.create(machine, bufferBytes, 64 << 20, world.random.split()),
                new HostOptions(app, build, machine.name, drainTime),
                hosted);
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
        return operator(functionName, hub, group);
    }

    public Operator operator(String name, SimulatedHub on, Group as) {
        Machine machine = machine("operator");
        return new Operator(
                store.environmentOf(machine), PublishedFunction.of(app, name, as), input -> on.logFor(machine, as));
    }

    /** What {@code millrace status} would find now. */
    public AppView status() {
        return status(read -> read.equals(SECOND_GROUP) ? secondHub : hub);
    }

    AppView status(Function<Group, SimulatedHub> hubs) {
        Machine machine = new Machine(world, "status");
        try {
            return new AppReader(
                            store.records,
                            described -> Optional.of(new HubLog(
                                    machine, hubs.apply(described.group()).onlooker(), described.group(), "", "")),
                            Runnable::run,
                            app)
                    .readAll();
        } catch (IOException | InterruptedException inMemory) {
            throw new IllegalStateException(inMemory);
        }
    }

    public AppRecords appLedger() {
        return new AppRecords(store.records, app);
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

    public List<String> faults(Instance instance) {
        return health(instance).faults().stream().map(Problem::text).toList();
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
