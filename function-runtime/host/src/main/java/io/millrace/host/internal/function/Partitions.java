package io.millrace.host.internal.function;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Loop;
import io.millrace.host.internal.delivery.Replicas;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.fleet.GroupView;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.partition.PartitionOwner;
import io.millrace.host.internal.partition.Redrives;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Stored;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions that one function has on this host. It carries out what each {@link GroupView} decides. */
final class Partitions {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration LISTING_INTERVAL = Duration.ofSeconds(30);

    /** For how long a host that has asked for partitions polls quickly. That covers a peer's next listing and its drain. */
    private static final Duration QUICK_POLLING = Duration.ofSeconds(30);

    /** A host that cannot reach its hub cannot send its outputs either, so waiting for them would be in vain. */
    private static final Duration UNFIT_DRAIN_TIME = Duration.ofSeconds(3);

    private final HostContext host;
    private final LogFunction function;
    private final Loop loop;
    private final Function<String, PartitionOwner> newOwner;
    private final Replicas replicas;
    private final Runnable changed;
    private final Map<String, PartitionOwner> owners = new LinkedHashMap<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();

    private List<String> partitions;
    private List<Integer> weights = List.of();
    private @Nullable GroupView view;
    private @Nullable Map<String, Long> fleetWhenListed;
    private long listedAt;
    private List<String> asking = List.of();
    private long askingSince;
    private boolean fit = true;
    private boolean leaving;
    private boolean releasing;
    private List<String> logged = List.of();

    /** {@code changed} is told whenever peers should look again. */
    Partitions(
            HostContext host,
            LogFunction function,
            List<String> partitions,
            Function<String, PartitionOwner> newOwner,
            Replicas replicas,
            Runnable changed) {
        this.replicas = replicas;
        this.host = host;
        this.function = function;
        this.loop = host.env().loop();
        this.partitions = partitions;
        this.newOwner = newOwner;
        this.changed = changed;
    }

    /** Lists ownership if it may have changed, and claims, asks and hands over as needed. */
    CompletableFuture<?> review(Fleet fleet) {
        List<Integer> latestWeights = fleet.live().weights().getOrDefault(function.name(), List.of());
        if (!latestWeights.equals(weights)) {
            weights = latestWeights;
            fleetWhenListed = null;
        }
        if (!fit && viewOf(fleet, Map.of()).hasFitPeer()) {
            // Without waiting for another listing, which would be slow.
            List.copyOf(owners.values()).forEach(owner -> owner.handOver(() -> "", UNFIT_DRAIN_TIME));
        }
        if (fleet.fingerprint().equals(fleetWhenListed)
                && !handoverPending()
                && !loop.hasElapsed(LISTING_INTERVAL, listedAt)) {
            logHoldings();
            return completedFuture(true);
        }
        // A claim that began or ended while the listing ran would be misjudged by it.
        Map<String, PartitionOwner> before = Map.copyOf(owners);
        Set<String> held = owners.keySet().stream()
                .filter(partition -> requireNonNull(owners.get(partition)).holds())
                .collect(Collectors.toSet());
        return host.env()
                .threads()
                .listing()
                .call(function.records()::ownerships)
                .thenAccept(ownerships -> {
                    fleetWhenListed = before.equals(owners) ? fleet.fingerprint() : null;
                    listedAt = loop.nanoTime();
                    if (host.lease().held() && fleet.self().equals(host.lease().id())) {
                        act(viewOf(fleet, ownerships), before.keySet(), held);
                    } else {
                        fleetWhenListed = null;
                    }
                });
    }

    List<String> all() {
        return partitions;
    }

    void partitionsAre(List<String> current) {
        if (!current.equals(partitions)) {
            partitions = current;
            announce();
        }
    }

    void fit(boolean now) {
        if (now != fit) {
            fit = now;
            announce();
        }
    }

    boolean isFit() {
        return fit;
    }

    List<String> asking() {
        return asking;
    }

    boolean handoverPending() {
        return (leaving && !owners.isEmpty()) || (!asking.isEmpty() && !loop.hasElapsed(QUICK_POLLING, askingSince));
    }

    /** For a partition's dead letters, if this host runs it. The first stands in for any that the log no longer has. */
    Optional<Redrives> redrives(String partition) {
        return Optional.ofNullable(owners.get(partitions.contains(partition) ? partition : partitions.getFirst()))
                .flatMap(PartitionOwner::redrives);
    }

    List<Held> held() {
        return owners.values().stream()
                .flatMap(owner ->
                        owner.report().map(report -> new Held(report, owner.expired(), owner.figures())).stream())
                .toList();
    }

    /** Keeps working until successors ask, for at most {@code patience}. Completes once nothing is held. */
    CompletableFuture<Void> leave(Duration patience) {
        leaving = true;
        asking = List.of();
        replicas.close();
        loop.schedule(patience, this::releaseAll);
        announce();
        return emptied;
    }

    void loseAll() {
        List.copyOf(owners.values()).forEach(PartitionOwner::lose);
    }

    void ended(String partition) {
        owners.remove(partition);
        announce();
    }

    void announce() {
        fleetWhenListed = null;
        changed.run();
        if (leaving && owners.isEmpty()) {
            emptied.complete(null);
        }
    }

    private GroupView viewOf(Fleet fleet, Map<String, Stored<Ownership>> ownerships) {
        return new GroupView(
                fleet,
                function.records().group(),
                partitions,
                weights,
                ownerships,
                new GroupView.Self(!leaving, fit, replicas.held()));
    }

    private void act(GroupView latest, Set<String> hadOwner, Set<String> held) {
        view = latest;
        List<String> wanted = new ArrayList<>();
        for (String partition : partitions) {
            if (leaving || hadOwner.contains(partition)) {
                continue;
            }
            if (latest.fallsToUs(partition) && latest.heldByPeer(partition)) {
                wanted.add(partition);
            } else if (latest.fallsToUs(partition) || latest.namesUs(partition)) {
                PartitionOwner owner = newOwner.apply(partition);
                owners.put(partition, owner);
                owner.claim(latest.ownership(partition));
            }
        }
        for (var entry : List.copyOf(owners.entrySet())) {
            if (held.contains(entry.getKey())) {
                reconsider(entry.getKey(), entry.getValue(), latest);
            }
        }
        if (leaving && (releasing || !latest.hasWorkers())) {
            releaseAll();
        }
        ask(replicas.warm(wanted));
        replicas.keepOnly(owners.keySet());
    }

    private void reconsider(String partition, PartitionOwner owner, GroupView latest) {
        if (!latest.namesUs(partition)) {
            owner.verify();
        } else if (!partitions.contains(partition)) {
            owner.handOver(() -> "", host.drainTime());
        } else {
            latest.successor(partition)
                    .ifPresent(successor -> owner.handOver(
                            () -> requireNonNull(view).stillAsks(successor, partition) ? successor : "",
                            host.drainTime()));
        }
    }

    private void ask(List<String> wanted) {
        if (!wanted.equals(asking)) {
            asking = wanted;
            askingSince = loop.nanoTime();
            announce();
        }
    }

    private void releaseAll() {
        releasing = true;
        List.copyOf(owners.values()).forEach(owner -> owner.handOver(() -> "", host.drainTime()));
    }

    private void logHoldings() {
        List<String> now = partitions.stream().filter(owners::containsKey).toList();
        if (!now.equals(logged)) {
            logged = now;
            String which = now.isEmpty() || now.size() > 32 ? "" : ": " + String.join(", ", now);
            LOG.log(
                    Level.INFO,
                    "%s runs on %d of %d partitions%s"
                            .formatted(function.name(), now.size(), partitions.size(), which));
        }
    }
}
