package io.millrace.host.internal.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.records.TimerState;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads views of an app. It lists members each time, and all else only when they have changed or a while has passed. It belongs to
 * one thread, and each {@code now} is on that thread's steady clock.
 */
public final class AppReader {
    private static final Duration RELIST_INTERVAL = Duration.ofSeconds(30);

    /** Listings are most of what an app at rest costs, and all that they can show then is what an operator has done. */
    private static final Duration FLEET_INTERVAL_AT_REST = Duration.ofSeconds(10);

    private static final Duration CLOCK_INTERVAL = Duration.ofMinutes(5);

    private final Store store;
    private final Function<PublishedFunction, Optional<Trigger>> triggers;
    private final Executor loop;
    private final String appName;
    /** By {@link Group#place}, since functions that read one log share what is read of it. */
    private final Map<String, LogEnds> logs = new HashMap<>();

    /** By what the function's description says of its trigger. */
    private final Map<PublishedFunction, QueueLength> queues = new HashMap<>();

    private final Map<String, LetterCount> letters = new HashMap<>();

    private AppView latest = AppView.UNKNOWN;
    private List<FunctionRecords> functions = List.of();
    private Map<String, Long> changesWhenListed = Map.of();
    private Duration listedAt = Duration.ZERO;
    private Duration fleetListedAt = FLEET_INTERVAL_AT_REST.negated();
    private boolean noneWanted;
    private Instant storeTimeAtZero = Instant.EPOCH;
    private Duration clockReadAt = CLOCK_INTERVAL.negated();
    private boolean withOwnerships;

    /**
     * @param triggers makes one that disturbs no host, if there is anything to ask of it; or throws {@link IllegalStateException} or {@link IllegalArgumentException} to say why it cannot
     * @param loop where they are to be used
     * @param appName empty for the store's only app
     */
    public AppReader(
            Store store, Function<PublishedFunction, Optional<Trigger>> triggers, Executor loop, String appName) {
        this.store = store;
        this.triggers = triggers;
        this.loop = loop;
        this.appName = appName;
    }

    /** Empty until a host has described the app. */
    public Optional<AppRecords> app() {
        return functions.stream()
                .findFirst()
                .map(first -> new AppRecords(store, first.function().app()));
    }

    /** A scaler says here whether it wants no instance. Then none is about to appear, and the store is asked less often. */
    public void expectNoInstances(boolean none) {
        noneWanted = none;
    }

    /** Reads who is alive and what operators have asked for. The view has no functions. */
    public AppView readFleet(Duration now) throws IOException {
        if (functions.isEmpty()) {
            relist(now);
        }
        if (app().isPresent()) {
            AppRecords app = app().get();
            if (now.minus(clockReadAt).compareTo(CLOCK_INTERVAL) >= 0) {
                storeTimeAtZero = app.storeTime().minus(now);
                clockReadAt = now;
            }
            boolean due = !isAtRest() || now.minus(fleetListedAt).compareTo(FLEET_INTERVAL_AT_REST) >= 0;
            Live live = due ? app.live(latest.live()) : latest.live();
            fleetListedAt = due ? now : fleetListedAt;
            Instant storeTime = storeTimeAtZero.plus(now);
            latest = new AppView(
                    app.app(),
                    storeTime,
                    live,
                    live.heardFrom(storeTime).stream()
                            .filter(member -> member.role() != Member.Role.OPERATOR)
                            .toList(),
                    List.of());
        }
        return latest;
    }

    /** A trigger that cannot be asked is the fault of its own functions alone. */
    public AppView read(Duration now) throws IOException, InterruptedException {
        AppView fleet = readFleet(now);
        Map<String, Long> changes = fleet.live().members().values().stream()
                .map(Stored::value)
                .collect(Collectors.toMap(Member::id, Member::changes));
        boolean due = now.minus(listedAt).compareTo(RELIST_INTERVAL) >= 0;
        if (!now.equals(listedAt) && (due || !changes.equals(changesWhenListed))) {
            relist(now);
        }
        changesWhenListed = changes;
        Map<String, FunctionView.Fault> unnamed = askTriggers(now);
        List<FunctionView> views = new ArrayList<>();
        for (FunctionRecords records : functions) {
            Optional<LogEnds> log =
                    Optional.ofNullable(logs.get(records.function().group().place()));
            Map<String, LogEnds> joined = new TreeMap<>(logs);
            joined.keySet()
                    .retainAll(records.function().joined().stream()
                            .map(other -> other.group().place())
                            .toList());
            Optional<QueueLength> queue = Optional.ofNullable(queues.get(records.function()));
            views.add(records.view(
                    fleet,
                    log,
                    joined,
                    queue.flatMap(QueueLength::latest),
                    lettersOf(records.function(), now),
                    Stream.concat(log.stream(), joined.values().stream())
                            .flatMap(each -> each.fault().stream())
                            .findFirst()
                            .or(() -> queue.flatMap(QueueLength::fault))
                            .or(() -> Optional.ofNullable(
                                    unnamed.get(records.function().name()))),
                    now));
        }
        return new AppView(fleet.name(), fleet.storeTime(), fleet.live(), fleet.hosts(), views);
    }

    /** For a command that looks once. It waits for every partition that no host reports on, and also finds SDK owners and the age of what nobody holds. */
    public AppView readAll() throws IOException, InterruptedException {
        withOwnerships = true;
        long began = System.nanoTime();
        AppView view = read(Duration.ZERO);
        while (view.functions().stream()
                .anyMatch(function -> function.orAsReported().isStillBeingRead())) {
            Thread.sleep(Duration.ofMillis(200));
            view = read(Duration.ofNanos(System.nanoTime() - began));
        }
        return new AppView(
                view.name(),
                view.storeTime(),
                view.live(),
                view.hosts(),
                view.functions().stream()
                        .map(FunctionView::orAsReported)
                        .map(this::withAges)
                        .toList());
    }

    private boolean isAtRest() {
        return noneWanted && latest.hosts().isEmpty();
    }

    private DeadLetters.Summary lettersOf(PublishedFunction function, Duration now) throws IOException {
        LetterCount count = letters.computeIfAbsent(function.name(), unused -> new LetterCount());
        if (function.readsALog() && now.equals(fleetListedAt)) {
            count.update(new AppRecords(store, function.app()).deadLetters(function.name()), now);
        }
        return count.latest();
    }

    private Map<String, FunctionView.Fault> askTriggers(Duration now) throws InterruptedException {
        Map<String, FunctionView.Fault> unnamed = new HashMap<>();
        Set<LogEnds> inUse = new LinkedHashSet<>();
        for (FunctionRecords records : functions) {
            PublishedFunction function = records.function();
            try {
                for (PublishedFunction input : Stream.concat(Stream.of(function), function.joinedInputs().stream())
                        .toList()) {
                    Trigger trigger = input.retired() || queues.containsKey(input)
                            ? null
                            : triggers.apply(input).orElse(null);
                    if (trigger instanceof PartitionedLog log) {
                        inUse.add(logs.computeIfAbsent(input.group().place(), unused -> new LogEnds(log, loop)));
                    } else if (trigger instanceof LeasedMessages queue) {
                        queues.put(input, new QueueLength(queue));
                    }
                }
            } catch (IllegalStateException | IllegalArgumentException badSetting) {
                unnamed.put(
                        function.name(),
                        new FunctionView.Fault(
                                Problem.of(Failures.message(badSetting)), FunctionView.Fault.Kind.UNREACHABLE));
            }
        }
        logs.values().forEach(log -> log.watch(isAtRest() && inUse.contains(log)));
        logs.values().retainAll(inUse);
        queues.keySet()
                .retainAll(functions.stream().map(FunctionRecords::function).toList());
        queues.values().forEach(queue -> queue.ask(now));
        inUse.forEach(log -> log.ask(now));
        for (LogEnds log : inUse) {
            log.collect(now);
        }
        for (QueueLength queue : queues.values()) {
            queue.collect(now);
        }
        return unnamed;
    }

    private void relist(Duration now) throws IOException {
        List<PublishedFunction> published =
                appName.isEmpty() ? AppRecords.allFunctions(store) : new AppRecords(store, appName).functions();
        Set<String> apps = PublishedFunction.apps(published);
        if (apps.size() > 1) {
            throw new IOException(
                    "The store holds several apps. Choose one of " + String.join(", ", apps) + " with --app.");
        }

        List<FunctionRecords> listed = new ArrayList<>();
        for (PublishedFunction function : published) {
            if (!function.readsALog()) {
                listed.add(new FunctionRecords(function, Map.of(), Map.of(), nextOccurrence(function)));
                continue;
            }
            GroupRecords group = new GroupRecords(store, function.group());
            listed.add(new FunctionRecords(
                    function, group.checkpoints(), withOwnerships ? group.ownerships() : Map.of(), Optional.empty()));
        }
        functions = listed;
        listedAt = now;
    }

    private Optional<Instant> nextOccurrence(PublishedFunction function) throws IOException {
        return function.group().namespace().equals(TimerState.KIND)
                ? new AppRecords(store, function.app())
                        .timer(function.name())
                        .map(timer -> Instant.ofEpochMilli(timer.value().next()))
                : Optional.empty();
    }

    private FunctionView withAges(FunctionView view) {
        if (view.fault().isPresent()
                || view.function().retired()
                || !(triggers.apply(view.function()).orElse(null) instanceof PartitionedLog log)) {
            return view;
        }
        // An age stays unknown if a host has attached since, as the service then refuses us.
        List<CompletableFuture<PartitionView>> partitions = view.partitions().stream()
                .map(partition -> partition.owner().isPresent()
                                || partition.backlog().orElse(0L)
                                        == partition.joined().backlog()
                        ? completedFuture(partition)
                        : completedFuture(true)
                                .thenComposeAsync(
                                        unused -> log.read(
                                                partition.id(),
                                                Math.max(
                                                        partition.finished() + 1,
                                                        partition
                                                                .ends()
                                                                .orElseThrow()
                                                                .first())),
                                        loop)
                                .handle((event, refused) -> partition.waitingSince(
                                        Optional.ofNullable(event).map(Incoming::enqueuedTime))))
                .toList();
        return view.with(partitions.stream().map(CompletableFuture::join).toList());
    }
}
