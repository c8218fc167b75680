package io.millrace.source.internal;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.host.internal.records.Group;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A consumer group of a real hub.
 *
 * @param exclusive true for an owner; false to look without disturbing one
 */
public record HubSource(HubClient client, String hub, String group, boolean exclusive) implements Source {
    @Override
    public CompletableFuture<HubProperties> describe() {
        return client.hub(hub);
    }

    @Override
    public CompletableFuture<PartitionProperties> describe(String partition) {
        return client.partition(hub, partition);
    }

    @Override
    public Subscription open(String partition, StartPosition start, Subscription.Listener listener) {
        return client.subscribe(new Subscription.Request(hub, group, partition, start, exclusive), listener);
    }

    /** The group as a log. */
    public HubLog asLog(String connection, String legacyPrefix) {
        return new HubLog(
                client.loop(), this, new Group(client.namespace().host(), hub, group), connection, legacyPrefix);
    }

    @Override
    public Optional<Source> neighbour(Group other) {
        return other.namespace().equalsIgnoreCase(client.namespace().host())
                ? Optional.of(new HubSource(client, other.hub(), other.name(), false))
                : Optional.empty();
    }
}
