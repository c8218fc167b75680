package io.millrace.processor.internal;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.engine.internal.ByteBudget;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.Handler;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Member.Role;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults;
import io.millrace.processor.internal.fleet.Fleet;
import io.millrace.processor.internal.fleet.Membership;
import io.millrace.processor.internal.fleet.OutageEvidence;
import io.millrace.processor.internal.partition.FirstCheckpoint;
import io.millrace.processor.internal.partition.PartitionContext;
import io.millrace.processor.internal.partition.Positions;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** One instance of an app. Any thread may call its public methods. */
public final class Host {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");

    /** How long a stopping host waits to be asked for its partitions: a peer's next listing, with time to spare. */
    private static final Duration SUCCESSOR_PATIENCE = Duration.ofSeconds(5);

    /** For the last checkpoints and the release, after the drain. */
    private static final Duration CLOSING_TIME = Duration.ofSeconds(3);

    private final Environment env;
    private final HostOptions options;
    private final List<HostedFunction> functions;
    private final AppLedger ledger;
    private final Faults faults;
    private final ByteBudget budget;
    private final Membership membership;
    private final Map<String, FunctionRunner> runners = new LinkedHashMap<>();
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private Set<String> functionsInFleet = Set.of();
    private Instant storeTime = Instant.EPOCH;
    private long leaseEnd;
    private long changes;
    private boolean stopping;

    /** Throws {@link IllegalArgumentException} if two of the functions would read one consumer group. */
    public Host(Environment env, HostOptions options, List<HostedFunction> functions) {
        refuseSharedGroups(functions);
        this.env = env;
        this.options = options;
        this.functions = functions;
        this.ledger = new AppLedger(env.store(), options.app());
        this.faults = new Faults(env);
        this.budget = new ByteBudget(options.bufferBytes(), env.loop());
        this.membership = new Membership(env, faults, ledger, options.hostName(), new AsMember());
        this.leaseEnd = env.loop().nanoTime();
    }

    /** Returns at once. Whatever stands in a function's way is logged, shown in {@link #health}, and tried again. */
    public void start() {
        env.loop().execute(() -> {
            membership.announce();
            functions.forEach(this::start);
        });
    }

    /** Hands every partition over. Completes within the drain time and 10 s, whatever else happens. */
    public CompletableFuture<Void> stop() {
        env.loop().execute(() -> {
            if (stopping) {
                return;
            }
            stopping = true;
            Duration deadline = SUCCESSOR_PATIENCE.plus(options.drainTime()).plus(CLOSING_TIME);
            CompletableFuture.anyOf(
                            forEachRunner(runner -> runner.leave(SUCCESSOR_PATIENCE)),
                            env.loop().after(deadline))
                    .thenCompose(unused -> {
                        runners.values().forEach(runner -> {
                            runner.dispatcher.pause(true);
                            runner.holdings.loseAll();
                        });
                        return CompletableFuture.anyOf(
                                membership.leave(), env.loop().after(Duration.ofSeconds(1)));
                    })
                    .whenComplete((unused, failure) -> stopped.complete(null));
        });
        return stopped;
    }

    public CompletableFuture<HostHealth> health() {
        return CompletableFuture.supplyAsync(this::currentHealth, env.loop());
    }

    private void start(HostedFunction function) {
        GroupLedger groupLedger = new GroupLedger(env.store(), function.group());
        Positions positions = new Positions(env.loop(), function.source());
        Registration registration = new Registration(env, ledger, groupLedger, function, positions);
        CompletableFuture<Handler> created =
                untilStopped(function, () -> env.userCode().call(function.handler()));
        CompletableFuture<HubProperties> described = untilStopped(function, positions::hub);
        CompletableFuture.allOf(created, described, joined)
                .thenCompose(unused -> untilStopped(function, () -> registration.register(described.join(), storeTime)))
                .thenAccept(reader -> {
                    Dispatcher dispatcher = new Dispatcher(
                            function.policy(),
                            created.join(),
                            env.loop(),
                            function.threads().orElse(env.userThreads()),
                            budget,
                            env.random().split());
                    dispatcher.permitUntil(leaseEnd);
                    FirstCheckpoint first = new FirstCheckpoint(
                            env.io(),
                            groupLedger,
                            positions,
                            reader,
                            function.settings().legacyPrefix());
                    PartitionContext context = new PartitionContext(
                            env,
                            faults,
                            ledger,
                            groupLedger,
                            function.name(),
                            function.source(),
                            positions,
                            first,
                            dispatcher,
                            new OutageEvidence(env.io(), ledger, function.name(), function.group(), dispatcher),
                            function.observer(),
                            options.drainTime(),
                            membership,
                            new HashSet<>());
                    FunctionRunner runner = new FunctionRunner(
                            context, described.join(), function.settings().deadLetterRetention(), this::announce);
                    runners.put(function.name(), runner);
                    runner.displaced
                            .thenCompose(displaced -> runner.leave(Duration.ZERO))
                            .thenRun(() -> {
                                runners.remove(function.name());
                                announce();
                                start(function);
                            });
                    LOG.log(
                            Level.INFO,
                            "%s reads %s, with checkpoints in %s"
                                    .formatted(function.name(), function.group(), env.store()));
                    announce();
                });
    }

    private <T> CompletableFuture<T> untilStopped(HostedFunction function, Supplier<CompletableFuture<T>> attempt) {
        return faults.about(function.name()).retry(() -> !stopping, attempt);
    }

    private void announce() {
        changes++;
        membership.announce();
    }

    /** Forgets the functions of earlier versions. One that an older instance still runs is left until that has gone. */
    private void unpublishRetired(Fleet fleet) {
        Set<String> current =
                new HashSet<>(functions.stream().map(HostedFunction::name).toList());
        fleet.others().forEach(member -> member.duties().forEach(duty -> current.add(duty.function())));
        if (current.equals(functionsInFleet)) {
            return;
        }
        functionsInFleet = current;
        env.io().run(() -> {
            for (PublishedFunction published : ledger.functions()) {
                if (current.contains(published.name())) {
                    continue;
                }
                // Its dead letters can be reached only through its description.
                if (ledger.deadLetters(published.name()).count() > 0) {
                    ledger.publish(published.asRetired());
                } else {
                    ledger.unpublish(published.name());
                }
            }
        });
    }

    private HostHealth currentHealth() {
        Set<String> problems = new LinkedHashSet<>(faults.ofTheHost());
        Map<String, List<HostHealth.Held>> partitions = new LinkedHashMap<>();
        runners.forEach((name, runner) -> {
            List<HostHealth.Held> held = runner.holdings.held();
            partitions.put(name, held);
            held.stream()
                    .map(HostHealth.Held::report)
                    .filter(report -> report.fault() != null)
                    .forEach(
                            report -> problems.add(name + ", partition " + report.partition() + ": " + report.fault()));
        });
        return new HostHealth(
                stopping,
                functions.stream()
                        .map(HostedFunction::name)
                        .filter(name -> !runners.containsKey(name))
                        .toList(),
                runners.entrySet().stream()
                        .filter(runner -> runner.getValue().dispatcher.stuck())
                        .map(Map.Entry::getKey)
                        .toList(),
                List.copyOf(problems),
                partitions,
                budget.used());
    }

    private CompletableFuture<Void> forEachRunner(Function<FunctionRunner, CompletableFuture<?>> action) {
        return CompletableFuture.allOf(runners.values().stream().map(action).toArray(CompletableFuture<?>[]::new));
    }

    private static void refuseSharedGroups(List<HostedFunction> functions) {
        Map<String, HostedFunction> byGroup = new HashMap<>();
        for (HostedFunction function : functions) {
            HostedFunction other = byGroup.put(function.group().path(), function);
            if (other != null) {
                throw new IllegalArgumentException(
                        "The functions %s and %s both read %s, so each would see only some of the events. Give one of them another consumerGroup."
                                .formatted(other.name(), function.name(), function.group()));
            }
        }
    }

    private final class AsMember implements Membership.Participant {
        @Override
        public Member describe(String id) {
            return new Member(
                    id,
                    stopping ? Role.LEAVING : Role.WORKING,
                    changes,
                    runners.values().stream().map(FunctionRunner::duty).toList(),
                    runners.values().stream()
                            .flatMap(runner -> runner.reports().stream())
                            .toList(),
                    faults.ofTheHost().stream().map(Member.Trouble::new).toList());
        }

        @Override
        public void leasedUntil(long nanoTime) {
            leaseEnd = nanoTime;
            runners.values().forEach(runner -> runner.dispatcher.permitUntil(nanoTime));
        }

        @Override
        public void expelled() {
            LOG.log(
                    Level.WARNING,
                    "This instance was silent for so long that others took its partitions. It drops them, and joins again.");
            runners.values().forEach(runner -> runner.holdings.loseAll());
        }

        @Override
        public CompletableFuture<?> listed(Fleet fleet) {
            storeTime = fleet.storeTime();
            joined.complete(null);
            unpublishRetired(fleet);
            return forEachRunner(runner -> runner.review(fleet));
        }

        @Override
        public boolean handoverPending() {
            return runners.values().stream().anyMatch(runner -> runner.holdings.handoverPending());
        }
    }
}
