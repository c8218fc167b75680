package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
import io.millrace.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Says where an owner starts: at our own checkpoint, at one that another kind of host left, or where the function began. */
public record FirstCheckpoint(Offload io, Store store, PartitionedLog log, Reader reader) {
    /** A failed-over hub has other clocks, and repeating a little is better than skipping. */
    private static final Duration NEW_LOG_OVERLAP = Duration.ofMinutes(1);

    /** Where to go on in a log that was recreated or has failed over. Sequence numbers then mean nothing, but times still do. */
    public static CompletableFuture<Checkpoint> inNewLog(PartitionedLog log, String partition, Checkpoint last) {
        Place place = last.anchor()
                .<Place>map(anchor -> new Place.Time(anchor.minus(NEW_LOG_OVERLAP)))
                .orElse(Place.Edge.START);
        return log.layout()
                .thenCompose(layout -> log.find(partition, place)
                        .thenApply(found -> found.with(last.lineage().newLog(layout.createdAt()))
                                .withHead(last.head())));
    }

    public CompletableFuture<Checkpoint> choose(String partition, Optional<Stored<Checkpoint>> stored) {
        if (stored.isPresent() && stored.get().value().lineage().hubCreatedAt().isPresent()) {
            return completedFuture(stored.get().value());
        }
        return log.layout()
                .thenCompose(layout -> (stored.isPresent()
                                ? completedFuture(stored)
                                : io.call(() -> log.earlierCheckpoint(store, partition)))
                        .thenCompose(foreign -> foreign.isPresent()
                                ? log.adopt(partition, foreign.get(), layout)
                                : begin(partition, layout)));
    }

    private CompletableFuture<Checkpoint> begin(String partition, PartitionedLog.Layout layout) {
        Long startTime = reader.startTime();
        boolean addedLater = layout.partitions().indexOf(partition) >= reader.partitions();
        return log.find(
                        partition,
                        startTime == null || addedLater
                                ? Place.Edge.START
                                : new Place.Time(Instant.ofEpochMilli(startTime)))
                .thenApply(checkpoint -> checkpoint.in(layout.createdAt()));
    }
}
