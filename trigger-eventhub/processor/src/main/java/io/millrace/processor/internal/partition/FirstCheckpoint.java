package io.millrace.processor.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Reader;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Offload;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Says where a tenure starts: at our own checkpoint, at one that another kind of host left, or where the function began. */
public record FirstCheckpoint(Offload io, GroupLedger ledger, Positions positions, Reader reader, String legacyPrefix) {
    /** More than the clocks of two Azure services, or of two emulators on one machine, differ. */
    private static final Duration CLOCK_MARGIN = Duration.ofMinutes(15);

    public CompletableFuture<Checkpoint> choose(String partition, Optional<Stored<Checkpoint>> stored) {
        if (stored.isPresent() && stored.get().value().lineage().hubCreatedAt().isPresent()) {
            return completedFuture(stored.get().value());
        }
        return positions
                .hub()
                .thenCompose(hub -> (stored.isPresent()
                                ? completedFuture(stored)
                                : io.call(() -> ledger.legacyCheckpoint(partition, legacyPrefix)))
                        .thenCompose(foreign ->
                                foreign.isPresent() ? adopt(partition, foreign.get(), hub) : begin(partition, hub)));
    }

    private CompletableFuture<Checkpoint> adopt(String partition, Stored<Checkpoint> foreign, HubProperties hub) {
        Checkpoint found = foreign.value();
        if (foreign.modified().plus(CLOCK_MARGIN).isBefore(hub.createdAt())) {
            // It is older than the hub, so it counts in some earlier one. The feed will see that, and report it.
            return completedFuture(in(Instant.EPOCH, found));
        }
        return (found.sequenceNumber() == Checkpoint.UNKNOWN
                        ? positions.atOffset(partition, found.offset())
                        : completedFuture(found))
                .thenApply(checkpoint -> in(hub.createdAt(), checkpoint));
    }

    private CompletableFuture<Checkpoint> begin(String partition, HubProperties hub) {
        Long startTime = reader.startTime();
        boolean addedLater = hub.partitions().indexOf(partition) >= reader.partitions();
        return (startTime == null || addedLater
                        ? positions.oldest(partition)
                        : positions.from(partition, Instant.ofEpochMilli(startTime)))
                .thenApply(checkpoint -> in(hub.createdAt(), checkpoint));
    }

    private static Checkpoint in(Instant hubCreatedAt, Checkpoint checkpoint) {
        return checkpoint.with(checkpoint.lineage().in(hubCreatedAt));
    }
}
