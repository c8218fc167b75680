package io.millrace.source.internal;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.client.internal.Subscription;
import io.millrace.host.internal.records.Group;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One consumer group of a hub. Use it on the host's loop. */
public interface Source {
    CompletableFuture<HubProperties> describe();

    CompletableFuture<PartitionProperties> describe(String partition);

    /** An owner reads at owner level 0, which takes the partition from any other reader in the group. */
    Subscription open(String partition, StartPosition start, Subscription.Listener listener);

    /** Another hub that the same connection reaches, as an onlooker sees it. */
    default Optional<Source> neighbour(Group other) {
        return Optional.empty();
    }
}
