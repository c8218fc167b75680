package io.millrace.processor.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Loop;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.processor.internal.fleet.Fleet;
import io.millrace.processor.internal.fleet.GroupView;
import io.millrace.processor.internal.partition.PartitionContext;
import io.millrace.processor.internal.partition.Tenure;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions that one function has on this host. It carries out what each {@link GroupView} decides. */
final class Holdings {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration LISTING_INTERVAL = Duration.ofSeconds(30);

    /** Enough for a peer's next listing and its drain. After that, haste is only expense. */
    private static final Duration HASTE = Duration.ofSeconds(30);

    private final PartitionContext context;
    private final Loop loop;
    private final Runnable changed;
    private final Map<String, Tenure> tenures = new LinkedHashMap<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();

    private List<String> partitions;
    private List<Integer> weights = List.of();
    private @Nullable GroupView view;
    private @Nullable Map<String, Long> fleetWhenListed;
    private long listedAt;
    private List<String> asking = List.of();
    private long askingSince;
    private boolean leaving;
    private boolean releasing;
    private List<String> logged = List.of();

    /** {@code changed} is told whenever peers should look again. */
    Holdings(PartitionContext context, List<String> partitions, Runnable changed) {
        this.context = context;
        this.loop = context.env().loop();
        this.partitions = partitions;
        this.changed = changed;
    }

    /** Lists ownership if it may have changed, and claims, asks and hands over as needed. */
    CompletableFuture<?> review(Fleet fleet) {
        List<Integer> latestWeights = fleet.live().weights().getOrDefault(context.function(), List.of());
        if (!latestWeights.equals(weights)) {
            weights = latestWeights;
            fleetWhenListed = null;
        }
        if (fleet.fingerprint().equals(fleetWhenListed)
                && !handoverPending()
                && !loop.hasElapsed(LISTING_INTERVAL, listedAt)) {
            logHoldings();
            return completedFuture(true);
        }
        // A tenure that began or ended while the listing ran would be misjudged by it.
        Map<String, Tenure> before = Map.copyOf(tenures);
        Set<String> held = tenures.keySet().stream()
                .filter(partition -> requireNonNull(tenures.get(partition)).holds())
                .collect(Collectors.toSet());
        return context.env().listingIo().call(context.ledger()::ownerships).thenAccept(ownerships -> {
            boolean stale = !before.equals(tenures);
            fleetWhenListed = stale ? null : fleet.fingerprint();
            listedAt = loop.nanoTime();
            if (context.membership().leased()
                    && fleet.self().equals(context.membership().id())) {
                act(
                        new GroupView(fleet, context.ledger().group(), partitions, weights, ownerships, !leaving),
                        before.keySet(),
                        held);
            } else {
                fleetWhenListed = null;
            }
        });
    }

    void partitionsAre(List<String> current) {
        if (!current.equals(partitions)) {
            partitions = current;
            announce();
        }
    }

    List<String> asking() {
        return asking;
    }

    boolean handoverPending() {
        return (leaving && !tenures.isEmpty()) || (!asking.isEmpty() && !loop.hasElapsed(HASTE, askingSince));
    }

    boolean holdsFirstPartition() {
        return tenures.containsKey(partitions.getFirst());
    }

    List<PartitionReport> reports() {
        return tenures.values().stream()
                .flatMap(tenure -> tenure.report().stream())
                .toList();
    }

    List<HostHealth.Held> held() {
        return tenures.values().stream()
                .flatMap(
                        tenure -> tenure.report().map(report -> new HostHealth.Held(report, tenure.expired())).stream())
                .toList();
    }

    /** Keeps working until successors ask, for at most {@code patience}. Completes once nothing is held. */
    CompletableFuture<Void> leave(Duration patience) {
        leaving = true;
        asking = List.of();
        loop.schedule(patience, this::releaseAll);
        announce();
        return emptied;
    }

    void loseAll() {
        List.copyOf(tenures.values()).forEach(Tenure::lose);
    }

    private void act(GroupView latest, Set<String> hadTenure, Set<String> held) {
        view = latest;
        List<String> wanted = new ArrayList<>();
        for (String partition : partitions) {
            if (leaving || hadTenure.contains(partition)) {
                continue;
            }
            if (latest.fallsToUs(partition) && latest.heldByPeer(partition)) {
                wanted.add(partition);
            } else if (latest.fallsToUs(partition) || latest.namesUs(partition)) {
                claim(partition, latest);
            }
        }
        for (var entry : List.copyOf(tenures.entrySet())) {
            if (held.contains(entry.getKey())) {
                reconsider(entry.getKey(), entry.getValue(), latest);
            }
        }
        if (leaving && (releasing || !latest.hasWorkers())) {
            releaseAll();
        }
        ask(wanted);
    }

    private void claim(String partition, GroupView latest) {
        Tenure tenure = new Tenure(context, partition, latest.self(), this::announce);
        tenures.put(partition, tenure);
        tenure.start(latest.ownership(partition)).thenRun(() -> {
            tenures.remove(partition);
            announce();
        });
    }

    private void reconsider(String partition, Tenure tenure, GroupView latest) {
        if (!latest.namesUs(partition)) {
            tenure.verify();
        } else if (!partitions.contains(partition)) {
            tenure.handOver(() -> "");
        } else {
            latest.successor(partition)
                    .ifPresent(successor -> tenure.handOver(
                            () -> requireNonNull(view).stillAsks(successor, partition) ? successor : ""));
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
        List.copyOf(tenures.values()).forEach(tenure -> tenure.handOver(() -> ""));
    }

    private void announce() {
        fleetWhenListed = null;
        changed.run();
        if (leaving && tenures.isEmpty()) {
            emptied.complete(null);
        }
    }

    private void logHoldings() {
        List<String> now = partitions.stream().filter(tenures::containsKey).toList();
        if (!now.equals(logged)) {
            logged = now;
            String which = now.size() > 32 ? "" : ": " + String.join(", ", now);
            LOG.log(
                    Level.INFO,
                    "%s runs on %d of %d partitions%s"
                            .formatted(context.function(), now.size(), partitions.size(), now.isEmpty() ? "" : which));
        }
    }
}
