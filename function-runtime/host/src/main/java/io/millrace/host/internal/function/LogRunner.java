package io.millrace.host.internal.function;

import io.millrace.engine.internal.Dispatcher;
import io.millrace.host.internal.delivery.Deliveries;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.delivery.StateNames;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.partition.FirstCheckpoint;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LetterWriter;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.partition.PartitionOwner;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Runs a function on the partitions of a log that fall to this host, and looks after its dead letters. */
final class LogRunner implements TriggerRunner, PartitionOwner.Listener {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);

    /** What was settled before the function could start. */
    record Registered(Layout layout, Reader reader, StateNames names) {}

    private final HostContext host;
    private final LogFunction function;
    private final HostedFunction.Settings settings;
    private final FirstCheckpoint firstCheckpoint;
    private final LogWatch watch;
    private final Deliveries deliveries;
    /** How much longer a host that is leaving works on, for its successors to copy the state. */
    private final Duration warmUpTime;

    private final Partitions partitions;
    private final Redriver redriver;
    private final Recovery recovery;
    private final Fault sweepFault;
    private final Set<Instant> newLogsReported = new HashSet<>();
    private boolean sweeping;
    private long sweptAt;

    LogRunner(
            HostContext host,
            HostedFunction hosted,
            Dispatcher dispatcher,
            Registered registered,
            Runnable changed,
            Runnable displaced) {
        Environment env = host.env();
        PartitionedLog log = (PartitionedLog) hosted.trigger();
        GroupRecords records = new GroupRecords(env.store(), log.group());
        this.host = host;
        this.function = new LogFunction(
                hosted.name(),
                log,
                records,
                dispatcher,
                new LetterWriter(
                        env, host.app().deadLetters(hosted.name()), log.group().hub()),
                hosted.observer());
        this.settings = hosted.settings();
        this.firstCheckpoint = new FirstCheckpoint(env.io(), env.store(), log, registered.reader());
        this.watch = new LogWatch(env.loop(), log, registered.layout());
        this.deliveries = new Deliveries(
                host,
                function,
                hosted.describedIn(host.app().app()),
                hosted.exactlyOnce(),
                registered.names(),
                this::claimed);
        this.warmUpTime = hosted.exactlyOnce().flatMap(Effects::state).isPresent()
                ? host.drainTime().multipliedBy(3).dividedBy(4)
                : Duration.ZERO;
        this.partitions = new Partitions(
                host,
                function,
                registered.layout().partitions(),
                partition -> new PartitionOwner(
                        host, function, partition, host.lease().id(), this),
                deliveries.replicas(),
                changed);
        this.redriver = new Redriver(host, function, partitions::redrives, changed);
        this.recovery =
                new Recovery(host, records, hosted.describedIn(host.app().app()), registered.reader(), displaced);
        this.sweepFault = env.faults().about(hosted.name() + ", dead letter retention");
        this.sweptAt = env.loop().nanoTime() - SWEEP_INTERVAL.toNanos();
    }

    @Override
    public boolean trusts(Fleet fleet) {
        return !recovery.inDoubt();
    }

    @Override
    public CompletableFuture<?> review(Fleet fleet) {
        watch.review(!fleet.others().isEmpty());
        partitions.partitionsAre(watch.layout().partitions());
        partitions.fit(watch.reachable() && !host.lease().isSlow());
        recovery.review(fleet, watch.layout().createdAt());
        redriver.review(fleet);
        settings.deadLetterRetention()
                .ifPresent(retention -> sweep(fleet.storeTime().minus(retention)));
        return partitions.review(fleet);
    }

    @Override
    public List<String> asking() {
        return partitions.asking();
    }

    @Override
    public List<String> copies() {
        return deliveries.replicas().held();
    }

    @Override
    public boolean handoverPending() {
        return partitions.handoverPending();
    }

    @Override
    public boolean unfit() {
        return !partitions.isFit();
    }

    @Override
    public List<Held> held() {
        return partitions.held();
    }

    @Override
    public void expelled() {
        partitions.loseAll();
        recovery.expelled();
    }

    @Override
    public CompletableFuture<?> leave(Duration patience) {
        return CompletableFuture.allOf(
                        partitions.leave(patience.isZero() ? patience : patience.plus(warmUpTime)), redriver.stop())
                .thenCompose(unused -> function.letters().flush());
    }

    @Override
    public void abandon() {
        deliveries.replicas().close();
        partitions.loseAll();
        recovery.close();
        sweepFault.cancel();
    }

    @Override
    public CompletableFuture<Checkpoint> startAt(
            String partition, Optional<Stored<Checkpoint>> stored, boolean handedOver) {
        if (!settings.resumes() && !handedOver) {
            Checkpoint.Lineage earlier =
                    stored.map(found -> found.value().lineage()).orElse(Checkpoint.Lineage.NONE);
            return function.log()
                    .layout()
                    .thenCompose(layout -> function.log()
                            .find(partition, settings.start().place())
                            .thenApply(found -> found.with(earlier.rewound(layout.createdAt()))));
        }
        return recovery.position(partition)
                .filter(remembered -> stored.isEmpty())
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> firstCheckpoint.choose(partition, stored));
    }

    @Override
    public CompletableFuture<Delivery> load(String partition, Fence fence, Checkpoint stored) {
        return deliveries.load(partition, fence, stored);
    }

    @Override
    public void claimed() {
        partitions.announce();
    }

    @Override
    public void foundNewLog(Instant createdAt) {
        if (newLogsReported.add(createdAt)) {
            LOG.log(
                    Level.WARNING,
                    "%s: The hub '%s' was recreated or has failed over. Reading goes on in its new log, from just before the time of each checkpoint."
                            .formatted(function.name(), function.log().group().hub()));
        }
    }

    @Override
    public void stopped(String partition, Checkpoint progress) {
        recovery.remember(partition, progress);
    }

    @Override
    public void ended(String partition) {
        partitions.ended(partition);
    }

    /** The owner of the first partition does it for all. */
    private void sweep(Instant before) {
        if (!sweeping
                && partitions.redrives(partitions.all().getFirst()).isPresent()
                && host.env().loop().hasElapsed(SWEEP_INTERVAL, sweptAt)) {
            sweeping = true;
            sweptAt = host.env().loop().nanoTime();
            sweepFault.retry(
                    () -> host.env()
                            .threads()
                            .letters()
                            .call(() -> function.letters().letters().removeOlderThan(before)),
                    removed -> {
                        sweeping = false;
                        if (removed > 0) {
                            LOG.log(
                                    Level.INFO,
                                    "%s: Removed %d dead letters that were past their retention."
                                            .formatted(function.name(), removed));
                        }
                    });
        }
    }
}
