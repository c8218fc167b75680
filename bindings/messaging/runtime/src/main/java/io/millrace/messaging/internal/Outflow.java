package io.millrace.messaging.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.SerialExecutor;
import io.millrace.engine.internal.output.Origin;
import io.millrace.engine.internal.output.Parcel;
import io.millrace.engine.internal.output.Shipment;
import io.millrace.functions.internal.CallWrapper;
import io.millrace.functions.internal.Payloads;
import io.millrace.functions.internal.Wiring;
import io.millrace.source.internal.HubSink;
import io.opentelemetry.context.Scope;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.reactive.messaging.TracingMetadata;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/** Hands an outgoing channel's messages to the host's outbox, and acknowledges each once the hub has it. */
final class Outflow implements Flow.Subscriber<Message<?>>, Origin {
    private static final int WINDOW = 256;

    private record Sent(Message<?> message, long bytes) {}

    private final HubSink sink;
    private final ObjectMapper json;
    private final List<CallWrapper> wrappers;
    private final Engine engine;

    /** What acknowledging and asking set off is the app's code, which must not run on the host's loop. */
    private final Executor acknowledging = new SerialExecutor(Infrastructure.getDefaultWorkerPool());

    private volatile Flow.@Nullable Subscription upstream;
    private volatile @Nullable Problem ended;

    Outflow(HubSink sink, ObjectMapper json, List<CallWrapper> wrappers, Engine engine) {
        this.sink = sink;
        this.json = json;
        this.wrappers = wrappers;
        this.engine = engine;
    }

    /** Why its messages are not being sent, if they are not. */
    CompletableFuture<Optional<Problem>> problem() {
        return CompletableFuture.supplyAsync(
                () -> Optional.ofNullable(ended).or(() -> engine.outbox().problem(this)), engine.loop());
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        upstream = subscription;
        subscription.request(WINDOW);
    }

    @Override
    public void onNext(Message<?> message) {
        try {
            Parcel<?> parcel = new Parcel<>(sink, encode(message));
            engine.budget().take(parcel.cost());
            engine.outbox().send(new Shipment(this, new Sent(message, parcel.cost()), List.of(parcel)));
        } catch (RuntimeException unfit) {
            message.nack(unfit);
            requireNonNull(upstream).request(1);
        }
    }

    @Override
    public void onError(Throwable failure) {
        ended = Problem.of(failure).after("The stream has ended.");
        System.getLogger("io.millrace.function")
                .log(Level.ERROR, "Nothing more is sent to " + sink + ". " + Failures.trace(failure));
    }

    @Override
    public void onComplete() {}

    @Override
    public void settled(List<Shipment> shipments) {
        acknowledging.execute(() -> {
            for (Shipment shipment : shipments) {
                Sent sent = (Sent) shipment.sender();
                Throwable refusal = shipment.refusal();
                engine.budget().release(sent.bytes());
                completedFuture(sent.message())
                        .thenCompose(message -> refusal == null ? message.ack() : message.nack(refusal));
            }
            requireNonNull(upstream).request(shipments.size());
        });
    }

    /** Like a function's output, a message takes the key of the event that it came from, unless it has its own. */
    private HubSink.Item encode(Message<?> message) {
        Object given = requireNonNull(message.getPayload(), "A message to a hub needs a payload.");
        Object labels = given instanceof OutputEvent<?>
                ? given
                : message.getMetadata(OutputEvent.class).orElse(null);
        OutputEvent<?> described = labels instanceof OutputEvent<?> event ? event : OutputEvent.of(given);
        Optional<String> key = described
                .key()
                .or(() -> message.getMetadata(Event.class).flatMap(source -> ((Event<?>) source).partitionKey()))
                .filter(text -> !text.isEmpty());
        return sink.item(
                key.orElse(null),
                Payloads.of(given instanceof OutputEvent<?> ? described.body() : given, json),
                Wiring.over(trace(message), described.properties()));
    }

    private Map<String, Object> trace(Message<?> message) {
        try (Scope unused = TracingMetadata.fromMessage(message)
                .map(TracingMetadata::getCurrentContext)
                .orElse(io.opentelemetry.context.Context.current())
                .makeCurrent()) {
            return CallWrapper.outputProperties(wrappers);
        }
    }
}
