package io.millrace.host.internal.function;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.call.Handler;
import io.millrace.host.internal.delivery.Deliveries;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.delivery.StateNames;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.Duty;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.StateRecords;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import io.millrace.host.internal.trigger.Requests;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One function on this host, from before it can start until it has left. */
public final class FunctionRunner {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");

    /** A host of the first release may remove a description while the fleet changes, so it is looked at again afterwards. */
    private static final Duration REDESCRIBE_AFTER = Duration.ofSeconds(20);

    /** A member's record must hold them beside all that it asks for. */
    private static final int MAX_COPIES_TOLD = 256;

    private record Running(Dispatcher dispatcher, TriggerRunner trigger, SharedEvidence evidence) {}

    private final HostContext host;
    private final Environment env;
    private final Engine engine;
    private final HostedFunction function;
    private final String build;
    private final StateNames names;
    private final CompletableFuture<Fleet> joined;
    private final Runnable changed;
    private final Fault creating;
    private final Fault registering;

    private @Nullable Running running;
    private Set<String> members = Set.of();
    private OptionalLong membersChangedAt = OptionalLong.empty();
    private Instant storeTime = Instant.EPOCH;
    private boolean paused;
    private boolean leaving;

    /** {@code changed} is told whenever peers should look again. */
    public FunctionRunner(HostContext host, Engine engine, HostedFunction function, Runnable changed) {
        this.host = host;
        this.env = host.env();
        this.engine = engine;
        this.function = function;
        this.build = host.build();
        this.names = new StateNames(
                env,
                function.name(),
                new StateRecords(env.store(), function.group()),
                function.exactlyOnce().flatMap(Effects::state));
        this.joined = new CompletableFuture<>();
        this.changed = changed;
        this.creating = env.faults().about(function.name());
        this.registering = env.faults().about(function.name());
    }

    /** Creates the function and registers it, side by side. Whatever stands in the way is shown as a fault, and tried again. */
    public void start() {
        CompletableFuture<Handler> created = new CompletableFuture<>();
        creating.retry(() -> env.userCode().call(function.handler()), created::complete);
        if (function.trigger() instanceof PartitionedLog log) {
            registering.retry(
                    () -> log.layout()
                            .thenCombine(
                                    CompletableFuture.allOf(
                                            names.check(), Deliveries.refuseUnlessAlike(log, function.joined())),
                                    (layout, readable) -> layout),
                    layout -> Bugs.whenDone(
                            CompletableFuture.allOf(created, joined), unused -> register(log, layout, created.join())));
        } else {
            Bugs.whenDone(
                    CompletableFuture.allOf(created, joined),
                    unused -> describe(proven -> run(created.join(), proven, this::runnerOfCalls)));
        }
    }

    public String name() {
        return function.name();
    }

    public boolean hasStarted() {
        return running != null;
    }

    public CompletableFuture<?> review(Fleet fleet) {
        storeTime = fleet.storeTime();
        if (running == null) {
            paused = fleet.live().paused().contains(name());
            joined.complete(fleet);
            return completedFuture(true);
        }
        if (!running.trigger().trusts(fleet)) {
            return completedFuture(true);
        }
        followPause(running, fleet.live().paused().contains(name()));
        running.evidence().review(fleet);
        keepDescribed(fleet);
        return running.trigger().review(fleet);
    }

    public Optional<Duty> duty() {
        return Optional.ofNullable(running).map(now -> {
            Dispatcher.Totals totals = now.dispatcher().totals();
            Member.Work work = new Member.Work(
                    totals.age().toMillis(),
                    totals.lanes().successes(),
                    totals.lanes().events(),
                    totals.busy().toMillis(),
                    totals.lanes().keyless());
            return new Duty(
                    name(),
                    function.group().path(),
                    String.join(" ", now.trigger().asking()),
                    paused && now.dispatcher().idle(),
                    work,
                    now.trigger().unfit(),
                    now.dispatcher().experience().proven(),
                    now.trigger().copies().isEmpty()
                            ? null
                            : String.join(
                                    " ",
                                    now.trigger().copies().stream()
                                            .limit(MAX_COPIES_TOLD)
                                            .toList()),
                    now.trigger().inHand());
        });
    }

    public Optional<Problem> problem() {
        return Optional.ofNullable(running)
                .flatMap(now -> now.trigger().problem())
                .map(problem -> problem.after(name() + ":"));
    }

    public List<Held> held() {
        return running == null ? List.of() : running.trigger().held();
    }

    public boolean handoverPending() {
        return running != null && running.trigger().handoverPending();
    }

    public Optional<Dispatcher> dispatcher() {
        return Optional.ofNullable(running).map(Running::dispatcher);
    }

    public void expelled() {
        if (running != null) {
            running.trigger().expelled();
        }
    }

    /** Completes once its work has been handed over. */
    public CompletableFuture<?> leave(Duration patience) {
        leaving = true;
        creating.cancel();
        registering.cancel();
        Running last = running;
        return last == null
                ? completedFuture(true)
                : last.trigger()
                        .leave(patience)
                        .thenCompose(unused -> last.evidence().record());
    }

    public void abandon() {
        if (running != null) {
            running.dispatcher().pause(true);
            running.trigger().abandon();
        }
    }

    private void register(PartitionedLog log, Layout layout, Handler handler) {
        if (!leaving) {
            registering.retry(
                    () -> CompletableFuture.allOf(function.joined().stream()
                                    .map(other -> other.layout().thenCompose(its -> register(other, its)))
                                    .toArray(CompletableFuture<?>[]::new))
                            .thenCompose(unused -> register(log, layout)),
                    reader -> describe(proven -> run(
                            host.crashGuard().around(name(), handler, threads()),
                            proven,
                            dispatcher -> new LogRunner(
                                    host,
                                    function,
                                    dispatcher,
                                    new LogRunner.Registered(layout, reader, names),
                                    changed,
                                    this::displaced))));
        }
    }

    private CompletableFuture<Reader> register(PartitionedLog log, Layout layout) {
        return new Registration(env, host.app(), new GroupRecords(env.store(), log.group()), function, log)
                .register(layout, storeTime);
    }

    /** {@code then} learns whether the build has handled an event before. */
    private void describe(Consumer<Boolean> then) {
        if (!leaving) {
            registering.retry(
                    () -> env.io()
                            .run(() -> host.app()
                                    .publish(function.describedIn(host.app().app())))
                            .thenCombine(
                                    env.io().call(() -> host.app().isProven(name(), build)),
                                    (published, proven) -> proven),
                    then);
        }
    }

    private TriggerRunner runnerOfCalls(Dispatcher dispatcher) {
        return function.trigger() instanceof LeasedMessages messages
                ? new MessageRunner(host, function.policy(), messages, dispatcher)
                : new RequestRunner(host, (Requests) function.trigger(), dispatcher);
    }

    private void run(Handler handler, boolean proven, Function<Dispatcher, TriggerRunner> trigger) {
        boolean exclusive = function.trigger() instanceof PartitionedLog
                || (function.trigger() instanceof Requests requests && requests.isExclusive());
        Dispatcher dispatcher = new Dispatcher(
                exclusive ? engine : engine.withoutLease(),
                function.policy(),
                handler,
                threads(),
                env.random().split());
        running = new Running(
                dispatcher,
                trigger.apply(dispatcher),
                new SharedEvidence(host, function, build, proven, dispatcher.experience()));
        LOG.log(
                Level.INFO,
                function.trigger() instanceof PartitionedLog
                        ? "%s reads %s, with checkpoints in %s".formatted(name(), function.group(), env.store())
                        : "%s runs on %s".formatted(name(), function.trigger()));
        if (paused) {
            paused = false;
            followPause(running, true);
        }
        changed.run();
    }

    private void displaced() {
        Running old = requireNonNull(running);
        Bugs.whenDone(old.trigger().leave(Duration.ZERO), unused -> {
            if (old.equals(running) && !leaving) {
                abandon();
                running = null;
                changed.run();
                start();
            }
        });
    }

    private void followPause(Running now, boolean pause) {
        if (pause != paused) {
            paused = pause;
            // Messages and requests that are in hand go on, since nothing else could take them.
            now.dispatcher().pause(pause && function.trigger() instanceof PartitionedLog);
            now.trigger().pause(pause);
            LOG.log(Level.INFO, name() + (pause ? " is paused until 'millrace resume " + name() + "'" : " is resumed"));
        }
    }

    private void keepDescribed(Fleet fleet) {
        if (!members.equals(fleet.live().members().keySet())) {
            members = Set.copyOf(fleet.live().members().keySet());
            membersChangedAt = OptionalLong.of(env.loop().nanoTime());
        }
        if (membersChangedAt.isPresent()
                && env.loop().hasElapsed(REDESCRIBE_AFTER, membersChangedAt.getAsLong())
                && !leaving) {
            membersChangedAt = OptionalLong.empty();
            registering.retry(
                    () -> env.io()
                            .run(() -> host.app()
                                    .publishIfMissing(
                                            function.describedIn(host.app().app())))
                            .thenApply(done -> true),
                    done -> {});
        }
    }

    private Executor threads() {
        return function.threads().orElse(env.threads().user());
    }
}
