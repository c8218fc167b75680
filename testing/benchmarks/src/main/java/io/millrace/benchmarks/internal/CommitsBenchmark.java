package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.api.Ordering;
import io.millrace.api.State;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.Host;
import io.millrace.host.internal.HostOptions;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.function.Held;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.partition.Figures;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.source.internal.HubSource;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.values.Declaration;
import io.millrace.state.internal.values.StateType;
import io.millrace.store.Store;
import io.millrace.store.internal.FolderStore;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import picocli.CommandLine.Command;

/** Shows that a commit costs what has changed, and not what is held. The host runs in this process, on a folder store. */
@Command(
        name = "commits",
        description = "Commits of 1,000 changed keys, among 100,000 and among 1,000,000. About 2 minutes.")
final class CommitsBenchmark implements Callable<Integer> {
    private static final int CHANGED = 1000;
    private static final int COMMITS = 600;
    private static final Duration INTERVAL = Duration.ofMillis(20);

    /** For each commit, with its share of the merges. */
    private record Cost(double millis, double kilobytes) {}

    @Override
    public Integer call() throws Exception {
        measure(100_000);
        Cost few = measure(100_000);
        Cost many = measure(1_000_000);
        Bench.print("%-10s %14s %14s", "Keys", "ms a commit", "KB a commit");
        Bench.print("%-10s %14.2f %14.1f", "100,000", few.millis(), few.kilobytes());
        Bench.print("%-10s %14.2f %14.1f", "1,000,000", many.millis(), many.kilobytes());
        Bench.print(
                "%-10s %13.0f%% %13.0f%%",
                "More", 100 * (many.millis() / few.millis() - 1), 100 * (many.kilobytes() / few.kilobytes() - 1));
        return 0;
    }

    private static Cost measure(int keys) throws IOException, InterruptedException {
        AtomicLong written = new AtomicLong();
        MadeUpLog log = new MadeUpLog(
                200, number -> "key-" + (number < keys ? number : new SplittableRandom(number).nextInt(keys)), keys);
        EventLoop loop = new EventLoop();
        try (Scratch scratch = Scratch.create();
                LocalHub hub = new LocalHub(List.of(log.asHub("events", 1)), HubOptions.DEFAULTS, () -> {})) {
            HubClient client = new HubClient(
                    loop,
                    ConnectionString.parse("hub", hub.connectionString(), false),
                    ClientOptions.named("bench", Access.DEFAULT));
            Timings timings = new Timings(
                    Timings.USUAL.heartbeat(),
                    Timings.USUAL.lease(),
                    Timings.USUAL.deadAfter(),
                    INTERVAL,
                    INTERVAL,
                    Timings.USUAL.timeLag());
            Host host = new Host(
                    Environment.real(
                            loop,
                            counting(new FolderStore(scratch.path()), written),
                            Thread::startVirtualThread,
                            timings),
                    Engine.create(loop, 64 << 20, 64 << 20, new SplittableRandom()),
                    new HostOptions("bench", "1", "bench", Duration.ofSeconds(20)),
                    List.of(counter(new HubSource(client, "events", "$Default", true).asLog("", ""))));
            host.start();
            await(host, figures -> figures.head().keys() == keys);
            Thread.sleep(Duration.ofSeconds(3));
            System.gc();
            Figures before = await(host, figures -> true);
            written.set(0);
            Figures after = before;
            for (int round = 0; round < COMMITS; round++) {
                long commits = after.commits();
                client.send(
                                "events",
                                null,
                                Collections.nCopies(CHANGED, EventEncoder.event(null, new byte[0], null, Map.of())))
                        .join();
                after = await(host, figures -> figures.commits() > commits);
            }
            Cost cost = new Cost(
                    (double) after.commitTime().minus(before.commitTime()).toNanos() / 1e6 / COMMITS,
                    (double) written.get() / 1024 / COMMITS);
            host.stop().join();
            return cost;
        } finally {
            loop.close();
        }
    }

    @SuppressWarnings("unchecked")
    private static HostedFunction counter(PartitionedLog log) {
        Definition definition = new Definition(
                List.of(new Definition.Input("events", FunctionPolicy.Key.OF_THE_PARTITION, null, false, false)),
                List.of(new StateType(
                        Declaration.of("count", Long.class, false), StateType.mapper(new ObjectMapper()))),
                List.of(),
                null,
                false,
                Duration.ZERO,
                Duration.ZERO);
        FunctionPolicy policy = new FunctionPolicy(
                "count",
                Ordering.KEY,
                FunctionPolicy.Key.OF_THE_PARTITION,
                FunctionPolicy.Batching.SINGLE,
                256,
                0,
                Duration.ofMinutes(5),
                RetryPolicy.DEFAULT,
                false);
        return HostedFunction.plain(policy, log, call -> {
                    State<Long> count = (State<Long>) ((Change) requireNonNull(call.attachment()))
                            .scopes()
                            .getFirst()
                            .state(0);
                    count.set(count.orElse(0L) + 1);
                    return completedFuture(true);
                })
                .committing(new Effects(
                        List.of(), List.of(), Optional.of(definition), new StateMemory(1 << 30), Effects.ANY));
    }

    private static Figures await(Host host, Predicate<Figures> wanted) throws InterruptedException {
        while (true) {
            Optional<Figures> found = host.health().join().partitions().values().stream()
                    .flatMap(List::stream)
                    .map(Held::figures)
                    .filter(wanted)
                    .findFirst();
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(2);
        }
    }

    private static Store counting(Store store, AtomicLong written) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("create")) {
                        written.addAndGet(((byte[]) arguments[2]).length);
                    }
                    return method.invoke(store, arguments);
                });
    }
}
