package io.millrace.source.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.KeyRule;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A consumer group of a hub, as the host sees any log. */
public final class HubLog implements PartitionedLog {
    /** More than the clocks of two Azure services, or of two emulators on one machine, differ. */
    private static final Duration CLOCK_MARGIN = Duration.ofMinutes(15);

    private final Source source;
    private final Group group;
    private final String connection;
    private final String legacyPrefix;
    private final Positions positions;

    private CompletableFuture<?> latestRead = completedFuture(true);
    private @Nullable CompletableFuture<Layout> nextRead;

    /** {@code legacyPrefix} is the blob prefix of an EventProcessorHost whose checkpoints to start from, or empty. */
    public HubLog(Loop loop, Source source, Group group, String connection, String legacyPrefix) {
        this.source = source;
        this.group = group;
        this.connection = connection;
        this.legacyPrefix = legacyPrefix;
        this.positions = new Positions(loop, source);
    }

    @Override
    public Group group() {
        return group;
    }

    @Override
    public String connection() {
        return connection;
    }

    @Override
    public boolean isGone(Throwable failure) {
        return HubException.kindOf(failure) == HubException.Kind.NOT_FOUND;
    }

    @Override
    public boolean isTaken(Throwable failure) {
        return HubException.kindOf(failure) == HubException.Kind.STOLEN;
    }

    /** Partitions that ask together share one read, since the service has a quota. */
    @Override
    public CompletableFuture<Layout> layout() {
        if (nextRead != null) {
            return nextRead;
        }
        CompletableFuture<Void> turn = new CompletableFuture<>();
        CompletableFuture<Layout> read = turn.thenCompose(unused -> source.describe())
                .thenApply(hub -> new Layout(hub.createdAt(), hub.partitions()));
        CompletableFuture<?> earlier = latestRead;
        nextRead = read;
        latestRead = read;
        earlier.whenComplete((value, failure) -> {
            nextRead = null;
            turn.complete(null);
        });
        return read;
    }

    @Override
    public CompletableFuture<Ends> ends(String partition) {
        return source.describe(partition)
                .thenApply(kept -> new Ends(kept.firstSequenceNumber(), kept.lastSequenceNumber()));
    }

    @Override
    public int readsPerSecond() {
        return HubClient.READS_PER_SECOND;
    }

    @Override
    public CompletableFuture<Checkpoint> find(String partition, Place place) {
        return positions.find(partition, place);
    }

    @Override
    public CompletableFuture<Incoming> read(String partition, long sequenceNumber) {
        return positions
                .peek(partition, StartPosition.fromSequenceNumber(sequenceNumber))
                .thenApply(event -> new HubEvent(group.hub(), partition, event));
    }

    @Override
    public Optional<Stored<Checkpoint>> earlierCheckpoint(Store store, String partition) throws IOException {
        return LegacyLeases.find(store, group, partition, legacyPrefix);
    }

    @Override
    public CompletableFuture<Checkpoint> adopt(String partition, Stored<Checkpoint> foreign, Layout layout) {
        Checkpoint found = foreign.value();
        if (foreign.modified().plus(CLOCK_MARGIN).isBefore(layout.createdAt())) {
            // It is older than the hub, so it counts in some earlier one. The reader will see that, and report it.
            return completedFuture(found.in(Instant.EPOCH));
        }
        return (found.sequenceNumber() == Checkpoint.UNKNOWN
                        ? positions.atOffset(partition, found.offset())
                        : completedFuture(found))
                .thenApply(checkpoint -> checkpoint.in(layout.createdAt()));
    }

    @Override
    public LogReader open(Environment env, String partition, Checkpoint after, LogReader.Target target) {
        HubReader reader = new HubReader(env, this, partition, after, target);
        reader.connect();
        return reader;
    }

    @Override
    public Incoming restore(String hub, String partition, byte[] original) {
        return new HubEvent(hub, partition, new WireEvent(original));
    }

    @Override
    public List<KeyRule> keyRules() {
        return HubKeyRule.ALL;
    }

    @Override
    public Optional<PartitionedLog> neighbour(Group other) {
        return source.neighbour(other).map(found -> new HubLog(positions.loop(), found, other, connection, ""));
    }

    Source source() {
        return source;
    }

    @Override
    public CompletableFuture<?> nextEvent(String partition, Ends known) {
        return positions.next(
                partition,
                known.last() < known.first() ? StartPosition.OLDEST : StartPosition.afterSequenceNumber(known.last()));
    }
}
