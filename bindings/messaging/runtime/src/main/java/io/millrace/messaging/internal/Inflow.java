package io.millrace.messaging.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.api.Event;
import io.millrace.engine.internal.call.Call;
import io.millrace.spi.Inlet;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.BackPressureStrategy;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.smallrye.reactive.messaging.TracingMetadata;
import io.smallrye.reactive.messaging.providers.locals.ContextAwareMessage;
import io.vertx.core.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/**
 * An incoming channel's messages, sent on as they are asked for. A call that waits here holds one of the function's
 * slots, so without demand the engine stops asking the hub for more. Its state belongs to its Vert.x context.
 */
final class Inflow {
    private static final long SWEEP_MILLIS = 100;

    private record Offer(
            Call call, Object payload, Event<?> event, TracingMetadata trace, CompletableFuture<Void> outcome) {}

    private record Sent(Offer offer, long at) {}

    private final Context context;
    private final Queue<Offer> waiting = new ArrayDeque<>();
    private final Queue<Sent> sent = new ArrayDeque<>();
    private @Nullable MultiEmitter<? super Message<?>> subscriber;
    private Duration timeout = Duration.ZERO;
    private boolean sweeping;

    Inflow(Context context) {
        this.context = context;
    }

    /** A message that has no answer within {@code ackTimeout} of being sent has failed. */
    Multi<Message<?>> messages(Duration ackTimeout) {
        return Multi.createFrom()
                .emitter(emitter -> onContext(() -> subscribe(emitter, ackTimeout)), BackPressureStrategy.ERROR);
    }

    /** Completes when the message is acknowledged, and fails when it is refused. */
    CompletableFuture<Void> offer(Call call, Object payload, Event<?> event) {
        Offer offer = new Offer(
                call,
                payload,
                event,
                TracingMetadata.withCurrent(io.opentelemetry.context.Context.current()),
                new CompletableFuture<>());
        onContext(() -> {
            waiting.add(offer);
            send();
            sweepSoon();
        });
        return offer.outcome();
    }

    private void subscribe(MultiEmitter<? super Message<?>> emitter, Duration ackTimeout) {
        if (subscriber != null && !subscriber.isCancelled()) {
            emitter.fail(new IllegalStateException(
                    "This channel has a subscriber already. Set its 'broadcast' attribute to have several."));
            return;
        }
        subscriber = emitter;
        timeout = ackTimeout;
        emitter.onRequest(more -> onContext(this::send));
        send();
    }

    private void send() {
        while (subscriber != null && !subscriber.isCancelled() && subscriber.requested() > 0 && !waiting.isEmpty()) {
            Offer offer = waiting.remove();
            if (!withdrawn(offer)) {
                sent.add(new Sent(offer, System.nanoTime()));
                subscriber.emit(message(offer));
            }
        }
        while (!sent.isEmpty() && sent.element().offer().outcome().isDone()) {
            sent.remove();
        }
    }

    private static Message<?> message(Offer offer) {
        return Message.of(
                offer.payload(),
                ContextAwareMessage.captureContextMetadata(offer.event(), offer.trace()),
                () -> {
                    offer.outcome().complete(null);
                    return completedFuture(null);
                },
                cause -> {
                    offer.outcome().completeExceptionally(cause);
                    return completedFuture(null);
                });
    }

    /** A handover need not wait for what nobody has asked for. */
    private boolean withdrawn(Offer offer) {
        if (offer.call().stopRequested()) {
            putBack(
                    offer,
                    "The channel had not asked for this event when its partition moved, so the next owner delivers it.");
        } else if (subscriber != null && subscriber.isCancelled()) {
            putBack(offer, "The channel's stream has failed or was cancelled, so nothing takes its events.");
        }
        return offer.outcome().isDone();
    }

    /** No thread is there to interrupt, so a message's time is watched here. */
    private boolean settled(Sent message) {
        if (message.offer().call().interrupted() || System.nanoTime() - message.at() > timeout.toNanos()) {
            message.offer()
                    .outcome()
                    .completeExceptionally(new TimeoutException(
                            "The message was neither acknowledged nor refused within %d ms. Raise the channel's ack-timeout if it needs longer."
                                    .formatted(timeout.toMillis())));
        }
        return message.offer().outcome().isDone();
    }

    /** The event shows as a fault, and never becomes a dead letter. */
    private static void putBack(Offer offer, String reason) {
        offer.outcome().completeExceptionally(new Inlet.Unavailable(new IOException(reason)));
    }

    private void sweepSoon() {
        if (!sweeping && waiting.size() + sent.size() > 0) {
            sweeping = true;
            context.owner().setTimer(SWEEP_MILLIS, timer -> {
                sweeping = false;
                waiting.removeIf(this::withdrawn);
                sent.removeIf(this::settled);
                sweepSoon();
            });
        }
    }

    private void onContext(Runnable step) {
        context.runOnContext(unused -> step.run());
    }
}
