package io.millrace.eventhub.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.api.EventHubOutput;
import io.millrace.api.Sender;
import io.millrace.common.internal.Backoff;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.Payloads;
import io.millrace.source.internal.HubSink;
import io.millrace.spi.Binding;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** Makes each {@link Sender} that a bean injects. */
@Singleton
public class Senders {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Connections connections;
    private final EventLoop loop;
    private final ObjectMapper json;

    Senders(Connections connections, EventLoop loop, ObjectMapper json) {
        this.connections = connections;
        this.loop = loop;
        this.json = json;
    }

    public static Binding binding(String hub, String connection) {
        return new Binding(Connections.KIND, Map.of("value", hub, "connection", connection));
    }

    @Produces
    @Dependent
    <T> Sender<T> sender(InjectionPoint point) {
        EventHubOutput output = point.getAnnotated().getAnnotation(EventHubOutput.class);
        HubSink hub = connections.hub(AppSettings.resolve(binding(output.value(), output.connection())));
        return event -> {
            HubSink.Item item = hub.item(
                    event.key().filter(key -> !key.isEmpty()).orElse(null),
                    Payloads.of(event, json),
                    event.properties());
            // The caller's continuations must not run on the host's loop.
            return send(hub, item, loop.nanoTime(), 1)
                    .whenCompleteAsync((sent, failure) -> {}, Thread::startVirtualThread);
        };
    }

    private CompletableFuture<Void> send(HubSink hub, HubSink.Item item, long began, int attempt) {
        return hub.client()
                .send(hub.hub(), item.key(), List.of(item.event()))
                .exceptionallyCompose(failure -> !HubException.isRetryable(failure) || loop.hasElapsed(PATIENCE, began)
                        ? failedFuture(failure)
                        : loop.after(Backoff.INFRASTRUCTURE.after(attempt, ThreadLocalRandom.current()))
                                .thenCompose(unused -> send(hub, item, began, attempt + 1)));
    }
}
