package io.millrace.messaging.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.engine.internal.Backoff;
import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Sink;
import io.millrace.functions.internal.CallWrapper;
import io.millrace.functions.internal.Payload;
import io.millrace.functions.internal.Wiring;
import io.opentelemetry.context.Scope;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.reactive.messaging.TracingMetadata;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/** Sends an outgoing channel's messages in rounds: each key's in order, with all that came meanwhile as the next round. Its state belongs to the loop. */
final class Outflow implements Flow.Subscriber<Message<?>> {
    private static final int WINDOW = 256;

    private record Parcel(Message<?> message, Optional<String> key, byte[] encoded) {}

    private final Sink sink;
    private final ObjectMapper json;
    private final List<CallWrapper> wrappers;
    private final EventLoop loop;
    private List<Parcel> pending = new ArrayList<>();
    private volatile Flow.@Nullable Subscription upstream;
    private volatile @Nullable String fault;
    private boolean sending;

    Outflow(Sink sink, ObjectMapper json, List<CallWrapper> wrappers, EventLoop loop) {
        this.sink = sink;
        this.json = json;
        this.wrappers = wrappers;
        this.loop = loop;
    }

    /** Why a send is being retried, if one is. */
    @Nullable
    String fault() {
        return fault;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        upstream = subscription;
        subscription.request(WINDOW);
    }

    @Override
    public void onNext(Message<?> message) {
        try {
            Parcel parcel = encode(message);
            loop.execute(() -> {
                pending.add(parcel);
                startRound();
            });
        } catch (RuntimeException unfit) {
            message.nack(unfit);
            requireNonNull(upstream).request(1);
        }
    }

    @Override
    public void onError(Throwable failure) {
        fault = "The stream has failed: " + Failures.describe(failure);
        System.getLogger("io.millrace.function")
                .log(Level.ERROR, "Nothing more is sent to " + sink + ". " + Failures.trace(failure));
    }

    @Override
    public void onComplete() {}

    /** Like a function's output, a message takes the key of the event that it came from, unless it has its own. */
    private Parcel encode(Message<?> message) {
        Object given = requireNonNull(message.getPayload(), "A message to a hub needs a payload.");
        Object labels = given instanceof OutputEvent<?>
                ? given
                : message.getMetadata(OutputEvent.class).orElse(null);
        OutputEvent<?> described = labels instanceof OutputEvent<?> event ? event : OutputEvent.of(given);
        Optional<String> key = described
                .key()
                .or(() -> message.getMetadata(Event.class).flatMap(source -> ((Event<?>) source).partitionKey()))
                .filter(text -> !text.isEmpty());
        Payload payload = Payload.of(given instanceof OutputEvent<?> ? described.body() : given, json);
        return new Parcel(
                message,
                key,
                sink.encode(
                        key.orElse(null),
                        payload.bytes(),
                        payload.contentType(),
                        Wiring.over(trace(message), described.properties())));
    }

    private Map<String, Object> trace(Message<?> message) {
        try (Scope unused = TracingMetadata.fromMessage(message)
                .map(TracingMetadata::getCurrentContext)
                .orElse(io.opentelemetry.context.Context.current())
                .makeCurrent()) {
            return Wiring.outputProperties(wrappers);
        }
    }

    private void startRound() {
        if (sending || pending.isEmpty()) {
            return;
        }
        sending = true;
        List<Parcel> round = pending;
        pending = new ArrayList<>();
        CompletableFuture.allOf(round.stream().collect(Collectors.groupingBy(Parcel::key)).values().stream()
                        .map(line -> send(line, 0))
                        .toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(
                        () -> {
                            sending = false;
                            fault = null;
                            startRound();
                        },
                        loop);
    }

    /** Only a message too large for a batch can be refused, and such a one goes alone. */
    private CompletableFuture<Void> send(List<Parcel> line, int failures) {
        if (line.isEmpty()) {
            return completedFuture(null);
        }
        int count = 1;
        for (long bytes = line.getFirst().encoded().length; count < line.size(); count++) {
            bytes += line.get(count).encoded().length;
            if (bytes > sink.batchBytes()) {
                break;
            }
        }
        List<Parcel> batch = line.subList(0, count);
        return sink.write(
                        batch.getFirst().key().orElse(null),
                        batch.stream().map(Parcel::encoded).toList())
                .toCompletableFuture()
                .handle((written, failure) -> Optional.ofNullable(failure).map(Failures::unwrap))
                .thenCompose(failure -> {
                    if (failure.isPresent() && !(failure.get() instanceof Sink.Refused)) {
                        return later(failure.get(), failures + 1).thenCompose(unused -> send(line, failures + 1));
                    }
                    // What acknowledging and asking set off is the app's code, which must not run on the host's loop.
                    return CompletableFuture.runAsync(
                                    () -> settle(batch, failure), Infrastructure.getDefaultWorkerPool())
                            .thenCompose(unused -> send(line.subList(batch.size(), line.size()), 0));
                });
    }

    private void settle(List<Parcel> batch, Optional<Throwable> refusal) {
        batch.forEach(parcel -> completedFuture(parcel.message())
                .thenCompose(message -> refusal.map(message::nack).orElseGet(message::ack)));
        requireNonNull(upstream).request(batch.size());
    }

    private CompletableFuture<Void> later(Throwable failure, int failures) {
        String reason = "Messages to %s are kept, and sent again until they succeed. %s"
                .formatted(sink, Failures.message(failure));
        if (fault == null) {
            System.getLogger("io.millrace.function").log(Level.WARNING, reason);
        }
        fault = reason;
        CompletableFuture<Void> waited = new CompletableFuture<>();
        loop.schedule(Backoff.INFRASTRUCTURE.after(failures, ThreadLocalRandom.current()), () -> waited.complete(null));
        return waited;
    }
}
