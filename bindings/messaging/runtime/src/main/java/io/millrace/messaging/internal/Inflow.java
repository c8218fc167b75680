package io.millrace.messaging.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.api.Event;
import io.millrace.engine.internal.Call;
import io.millrace.functions.internal.Inlet;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.BackPressureStrategy;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.smallrye.reactive.messaging.TracingMetadata;
import io.smallrye.reactive.messaging.providers.locals.ContextAwareMessage;
import io.vertx.core.Context;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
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

    private final Context context;
    private final Queue<Offer> waiting = new ArrayDeque<>();
    private final Queue<Offer> sent = new ArrayDeque<>();
    private @Nullable MultiEmitter<? super Message<?>> subscriber;
    private boolean sweeping;

    Inflow(Context context) {
        this.context = context;
    }

    Multi<Message<?>> messages() {
        return Multi.createFrom()
                .emitter(
                        emitter -> onContext(() -> {
                            subscriber = emitter;
                            emitter.onRequest(more -> onContext(this::send));
                            send();
                        }),
                        BackPressureStrategy.ERROR);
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

    private void send() {
        while (subscriber != null && !subscriber.isCancelled() && subscriber.requested() > 0 && !waiting.isEmpty()) {
            Offer offer = waiting.remove();
            if (!withdrawn(offer)) {
                sent.add(offer);
                subscriber.emit(message(offer));
            }
        }
        while (!sent.isEmpty() && sent.element().outcome().isDone()) {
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
    private static boolean withdrawn(Offer offer) {
        if (offer.call().stopRequested()) {
            offer.outcome()
                    .completeExceptionally(
                            new Inlet.Unavailable(
                                    new IOException(
                                            "The channel had not asked for this event when its partition moved, so the next owner delivers it.")));
        }
        return offer.outcome().isDone();
    }

    private void sweepSoon() {
        if (!sweeping && waiting.size() + sent.size() > 0) {
            sweeping = true;
            context.owner().setTimer(SWEEP_MILLIS, timer -> {
                sweeping = false;
                waiting.removeIf(Inflow::withdrawn);
                // No thread is there to interrupt when a message outlasts its timeout.
                sent.removeIf(offer -> offer.outcome().isDone()
                        || (offer.call().interrupted() && offer.outcome().cancel(false)));
                sweepSoon();
            });
        }
    }

    private void onContext(Runnable step) {
        context.runOnContext(unused -> step.run());
    }
}
