package io.millrace.scaler.internal.probe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.ledger.internal.Stored;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** Takes samples of an app. It lists members each time, and all else only when they have changed or a while has passed. */
public final class Probe {
    private static final Duration RELIST_INTERVAL = Duration.ofSeconds(30);
    private static final Duration RELIST_INTERVAL_AT_ZERO = Duration.ofSeconds(10);

    private record Sighting(String version, Duration since) {}

    private final Store store;
    private final Hubs hubs;
    private final String appName;
    private final Map<String, HubWatch> hubWatches = new HashMap<>();
    private Map<String, Sighting> sightings = Map.of();
    private List<FunctionWatch> functions = List.of();
    private Live live = Live.EMPTY;
    private List<Member> members = List.of();
    private Map<String, Long> changesWhenListed = Map.of();
    private Duration listedAt = Duration.ZERO;
    private Duration countedAt = RELIST_INTERVAL.negated();

    /** An empty {@code appName} means the store's only app. */
    public Probe(Store store, Hubs hubs, String appName) {
        this.store = store;
        this.hubs = hubs;
        this.appName = appName;
    }

    /** What goes wrong becomes the sample's fault. */
    public Sample sample(Duration now, int instances, Optional<String> deployedVersion) {
        try {
            readStore(now);
            if (functions.isEmpty()) {
                return new Sample(
                        now,
                        instances,
                        List.of(),
                        Optional.of("No host has described the app's functions yet, so one is started to do that."),
                        Optional.empty());
            }
            return new Sample(now, instances, sampleFunctions(now), wake(deployedVersion), Optional.empty());
        } catch (IOException | RuntimeException failure) {
            Throwable cause =
                    failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
            return new Sample(
                    now,
                    instances,
                    List.of(),
                    Optional.empty(),
                    Optional.of(requireNonNullElse(cause.getMessage(), cause.toString())));
        }
    }

    /** Empty until a host has described the app. */
    public Optional<AppLedger> app() {
        return functions.stream()
                .findFirst()
                .map(first -> new AppLedger(store, first.function().app()));
    }

    public Live live() {
        return live;
    }

    /** The hosts that are heartbeating. */
    public List<Member> members() {
        return members;
    }

    public Map<String, Integer> deadLetters() {
        return functions.stream()
                .collect(Collectors.toMap(watch -> watch.function().name(), FunctionWatch::deadLetters));
    }

    /** Lists members and commands alone, which is all that a scaler on standby needs. */
    public void readLive(Duration now) throws IOException {
        if (functions.isEmpty()) {
            relist(now);
        }
        Optional<AppLedger> app = app();
        live = app.isEmpty() ? Live.EMPTY : app.get().live(live);
        Map<String, Sighting> seen = new HashMap<>();
        live.members()
                .forEach((id, member) -> seen.put(
                        id,
                        Optional.ofNullable(sightings.get(id))
                                .filter(old -> old.version().equals(member.version()))
                                .orElse(new Sighting(member.version(), now))));
        sightings = seen;
        members = live.members().values().stream()
                .map(Stored::value)
                .filter(member -> member.role() != Member.Role.OPERATOR
                        && now.minus(requireNonNull(seen.get(member.id())).since())
                                        .compareTo(Member.DEAD_AFTER)
                                < 0)
                .toList();
    }

    private void readStore(Duration now) throws IOException {
        readLive(now);
        Map<String, Long> changes = live.members().values().stream()
                .map(Stored::value)
                .collect(Collectors.toMap(Member::id, Member::changes));
        // At zero instances, a rewind can come and go between two samples.
        Duration interval = members.isEmpty() ? RELIST_INTERVAL_AT_ZERO : RELIST_INTERVAL;
        if (!changes.equals(changesWhenListed) || now.minus(listedAt).compareTo(interval) >= 0) {
            relist(now);
            changesWhenListed = changes;
        }
    }

    private void relist(Duration now) throws IOException {
        List<PublishedFunction> published =
                appName.isEmpty() ? AppLedger.allFunctions(store) : new AppLedger(store, appName).functions();
        Set<String> apps = PublishedFunction.apps(published);
        if (apps.size() > 1) {
            throw new IOException(
                    "The store holds several apps. Choose one of " + String.join(", ", apps) + " with --app.");
        }
        boolean recount = now.minus(countedAt).compareTo(RELIST_INTERVAL) >= 0;
        Map<String, Integer> counted = deadLetters();
        List<FunctionWatch> listed = new ArrayList<>();
        for (PublishedFunction function : published) {
            int deadLetters = recount
                    ? new AppLedger(store, function.app())
                            .deadLetters(function.name())
                            .count()
                    : counted.getOrDefault(function.name(), 0);
            listed.add(
                    new FunctionWatch(function, new GroupLedger(store, function.group()).checkpoints(), deadLetters));
        }
        functions = listed;
        listedAt = now;
        countedAt = recount && !listed.isEmpty() ? now : countedAt;
    }

    private List<FunctionSample> sampleFunctions(Duration now) throws IOException {
        Set<HubWatch> refreshed = new HashSet<>();
        List<FunctionSample> samples = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        for (FunctionWatch watch : functions) {
            PublishedFunction function = watch.function();
            if (function.retired()) {
                continue;
            }
            HubWatch hub = hubWatches.computeIfAbsent(
                    (function.group().namespace() + "/" + function.group().hub()).toLowerCase(Locale.ROOT),
                    unused -> new HubWatch(hubs, function));
            if (refreshed.add(hub)) {
                hub.refresh(now);
            }
            if (hub.hub().partitions().stream().allMatch(id -> hub.ends(id).isPresent())) {
                samples.add(watch.sample(hub, members, live.paused().contains(function.name()), now));
            } else {
                unread.add(function.group().hub());
            }
        }
        if (!unread.isEmpty()) {
            throw new IOException("The partitions of " + String.join(", ", unread)
                    + " are still being read, as fast as the service's quota allows.");
        }
        return samples;
    }

    private Optional<String> wake(Optional<String> deployedVersion) {
        if (deployedVersion.isPresent()
                && !deployedVersion.equals(
                        live.scaling().map(stored -> stored.value().describedVersion()))) {
            return Optional.of(
                    "A new version is deployed, and its functions may differ, so one instance is started to describe them.");
        }
        return live.redrives().values().stream()
                .map(Stored::value)
                .filter(redrive -> !redrive.done() && !live.paused().contains(redrive.function()))
                .filter(redrive -> functions.stream()
                        .map(FunctionWatch::function)
                        .anyMatch(function ->
                                !function.retired() && function.name().equals(redrive.function())))
                .findFirst()
                .map(redrive -> "A redrive of " + redrive.function() + " needs an instance.");
    }
}
