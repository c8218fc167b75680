package io.millrace.api;

import java.util.concurrent.CompletionStage;

/**
 * Sends to a hub from any bean, such as a REST resource. Inject it with {@link EventHubOutput}. Any thread may use it.
 *
 * <p>It sends at once, and at least once. Unlike a function's outputs, what it sends is not undone if a call or a transaction then fails.
 */
public interface Sender<T> {
    /** Completes when the hub has the event. It fails if the hub refuses it, or cannot be reached for half a minute. Events that overlap may arrive in any order. */
    CompletionStage<Void> sendAsync(OutputEvent<T> event);

    default CompletionStage<Void> sendAsync(T body) {
        return sendAsync(OutputEvent.of(body));
    }

    /** Returns when the hub has the event. Throws {@code CompletionException} where {@link #sendAsync} would fail. */
    default void send(OutputEvent<T> event) {
        sendAsync(event).toCompletableFuture().join();
    }

    default void send(T body) {
        send(OutputEvent.of(body));
    }
}
