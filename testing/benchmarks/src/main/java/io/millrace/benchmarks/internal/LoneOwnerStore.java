package io.millrace.benchmarks.internal;

import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.models.Checkpoint;
import com.azure.messaging.eventhubs.models.PartitionOwnership;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The cheapest store that an SDK host can have: in memory, for one owner, with no checkpoints. */
final class LoneOwnerStore implements CheckpointStore {
    private final Map<String, PartitionOwnership> owned = new ConcurrentHashMap<>();

    @Override
    public Flux<PartitionOwnership> listOwnership(String namespace, String hub, String group) {
        return Flux.fromIterable(owned.values());
    }

    @Override
    public Flux<PartitionOwnership> claimOwnership(List<PartitionOwnership> claims) {
        claims.forEach(claim -> owned.put(
                claim.getPartitionId(),
                claim.setETag(UUID.randomUUID().toString()).setLastModifiedTime(System.currentTimeMillis())));
        return Flux.fromIterable(claims);
    }

    @Override
    public Flux<Checkpoint> listCheckpoints(String namespace, String hub, String group) {
        return Flux.empty();
    }

    @Override
    public Mono<Void> updateCheckpoint(Checkpoint checkpoint) {
        return Mono.empty();
    }
}
