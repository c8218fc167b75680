package io.millrace.scaler.internal.probe;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.client.internal.HubClient;
import io.millrace.ledger.internal.PublishedFunction;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The management reads of the hubs that functions use. Futures fail with {@link HubException}. */
public interface Hubs {
    CompletableFuture<HubProperties> hub(PublishedFunction function);

    CompletableFuture<PartitionProperties> partition(PublishedFunction function, String id);

    static Hubs through(Function<PublishedFunction, HubClient> clients) {
        return new Hubs() {
            @Override
            public CompletableFuture<HubProperties> hub(PublishedFunction function) {
                return clients.apply(function).hub(function.group().hub());
            }

            @Override
            public CompletableFuture<PartitionProperties> partition(PublishedFunction function, String id) {
                return clients.apply(function).partition(function.group().hub(), id);
            }
        };
    }
}
