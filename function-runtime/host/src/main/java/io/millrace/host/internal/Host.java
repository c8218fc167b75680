package io.millrace.host.internal;

import io.millrace.common.internal.Bugs;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.Engine;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.StoreClock;
import io.millrace.host.internal.fleet.Descriptions;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.fleet.Lease;
import io.millrace.host.internal.fleet.Membership;
import io.millrace.host.internal.function.FunctionRunner;
import io.millrace.host.internal.function.Held;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.partition.CrashGuard;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.Role;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Trigger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One instance of an app. Any thread may call its public methods. */
public final class Host {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");

    /** For the last checkpoints and the release, after the drain. */
    private static final Duration CLOSING_TIME = Duration.ofSeconds(3);

    private final Environment env;
    private final Engine engine;
    private final HostOptions options;
    private final Member.Build build;
    private final Membership membership;
    private final Descriptions descriptions;
    private final StoreClock clock;
    private final List<FunctionRunner> runners;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private long changes;
    private boolean stopping;

    public Host(Environment env, Engine engine, HostOptions options, List<HostedFunction> functions) {
        refuseSharedGroups(functions.stream()
                .collect(Collectors.toMap(
                        HostedFunction::name,
                        function -> Stream.<Trigger>concat(Stream.of(function.trigger()), function.joined().stream())
                                .toList())));
        AppRecords app = new AppRecords(env.store(), options.app());
        this.env = env;
        this.engine = engine;
        this.options = options;
        this.build = new Member.Build(
                options.build(), functions.stream().map(HostedFunction::name).toList());
        this.membership = new Membership(env, app, options.hostName(), new AsMember());
        this.descriptions = new Descriptions(env, app);
        Lease lease = membership.lease();
        this.clock = new StoreClock(env.loop());
        HostContext context = new HostContext(
                env, app, lease, new CrashGuard(env.loop(), lease::held), clock, options.build(), options.drainTime());
        this.runners = functions.stream()
                .map(function -> new FunctionRunner(context, engine.under(lease::until), function, this::announce))
                .toList();
    }

    /** Throws {@link IllegalArgumentException} if two of the functions would read one consumer group. */
    public static void refuseSharedGroups(Map<String, List<Trigger>> byFunction) {
        Map<String, String> byGroup = new HashMap<>();
        new TreeMap<>(byFunction).forEach((function, triggers) -> {
            if (triggers.stream()
                            .map(trigger -> trigger.group().hub().toLowerCase(Locale.ROOT))
                            .distinct()
                            .count()
                    < triggers.size()) {
                throw new IllegalArgumentException(
                        function
                                + " has two triggers on hubs of one name. Join different hubs, or take all of a hub's events in one method.");
            }
            for (Trigger trigger : triggers) {
                String other = trigger instanceof PartitionedLog
                        ? byGroup.put(trigger.group().path(), function)
                        : null;
                if (other != null) {
                    throw new IllegalArgumentException(
                            "The functions %s and %s both read %s, so each would see only some of the events. Give one of them another consumerGroup."
                                    .formatted(other, function, trigger.group()));
                }
            }
        });
    }

    /** Returns at once. Whatever stands in a function's way is logged, shown in {@link #health}, and tried again. */
    public void start() {
        env.loop().execute(() -> {
            membership.announce();
            runners.forEach(FunctionRunner::start);
        });
    }

    /** Hands every partition over. Completes within the drain time and 10 s, whatever else happens. */
    public CompletableFuture<Void> stop() {
        env.loop().execute(() -> {
            if (!stopping && dispatchers().anyMatch(Dispatcher::hasACallThatExits)) {
                endAsAfterACrash();
            } else if (!stopping) {
                stopping = true;
                // Long enough for a peer's next listing, in which it learns that it should ask.
                Duration patience = env.timings().heartbeat().plusSeconds(2);
                CompletableFuture<?> handedOver = forEach(runner -> runner.leave(patience));
                CompletableFuture<?> deadline =
                        env.loop().after(patience.plus(options.drainTime()).plus(CLOSING_TIME));
                Bugs.whenDone(CompletableFuture.anyOf(handedOver, deadline), unused -> leave(), bug -> {
                    Bugs.report(bug);
                    leave();
                });
            }
        });
        return stopped;
    }

    public CompletableFuture<HostHealth> health() {
        return CompletableFuture.supplyAsync(this::currentHealth, env.loop());
    }

    /** For a test. Moves the time of every partition on, so that timers and windows fall due. */
    public void skipTime(Duration duration) {
        env.loop().execute(() -> clock.skip(duration));
    }

    /** That call waits for this very shutdown. Releasing nothing makes successors count a crash, and so find an event that always exits. */
    private void endAsAfterACrash() {
        LOG.log(
                Level.ERROR,
                "A function has called System.exit, so this instance ends. Others take its work over as after a crash.");
        stopping = true;
        runners.forEach(FunctionRunner::abandon);
        stopped.complete(null);
    }

    private void leave() {
        runners.forEach(FunctionRunner::abandon);
        Bugs.whenDone(
                CompletableFuture.anyOf(membership.leave(), env.loop().after(Duration.ofSeconds(1))),
                unused -> stopped.complete(null));
    }

    private void announce() {
        changes++;
        membership.announce();
    }

    private HostHealth currentHealth() {
        Map<String, List<Held>> partitions = new LinkedHashMap<>();
        runners.stream()
                .filter(FunctionRunner::hasStarted)
                .forEach(runner -> partitions.put(runner.name(), runner.held()));
        return new HostHealth(
                member(partitions.values().stream()),
                names(runner -> !runner.hasStarted()),
                names(runner -> runner.dispatcher().filter(Dispatcher::stuck).isPresent()),
                partitions,
                engine.budget().used());
    }

    private Member member(Stream<List<Held>> held) {
        return new Member(
                membership.lease().id(),
                stopping ? Role.LEAVING : Role.WORKING,
                changes,
                build,
                runners.stream().flatMap(runner -> runner.duty().stream()).toList(),
                held.flatMap(List::stream).map(Held::report).toList(),
                Stream.concat(
                                env.faults().ofTheHost().stream(),
                                runners.stream().flatMap(runner -> runner.problem().stream()))
                        .map(Member.Trouble::of)
                        .toList());
    }

    private List<String> names(Predicate<FunctionRunner> which) {
        return runners.stream().filter(which).map(FunctionRunner::name).toList();
    }

    private Stream<Dispatcher> dispatchers() {
        return runners.stream().flatMap(runner -> runner.dispatcher().stream());
    }

    private CompletableFuture<Void> forEach(Function<FunctionRunner, CompletableFuture<?>> action) {
        return CompletableFuture.allOf(runners.stream().map(action).toArray(CompletableFuture<?>[]::new));
    }

    private final class AsMember implements Membership.Participant {
        @Override
        public Member describe() {
            return member(runners.stream().map(FunctionRunner::held));
        }

        @Override
        public void leaseRenewed() {
            dispatchers().forEach(Dispatcher::leaseRenewed);
            engine.outbox().flushSoon();
        }

        @Override
        public void expelled() {
            LOG.log(
                    Level.WARNING,
                    "This instance's record is gone, as when it was silent for so long that others took its partitions. It drops them, and joins again.");
            runners.forEach(FunctionRunner::expelled);
        }

        @Override
        public CompletableFuture<?> listed(Fleet fleet) {
            clock.wasAt(fleet.storeTime());
            descriptions.review(fleet);
            return forEach(runner -> runner.review(fleet));
        }

        @Override
        public boolean handoverPending() {
            return runners.stream().anyMatch(FunctionRunner::handoverPending);
        }
    }
}
