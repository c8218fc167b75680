package io.millrace.engine.internal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One try at one event, outside any partition's order: how a dead letter is redriven. */
final class SingleCall extends CallSource {
    final CompletableFuture<Void> result = new CompletableFuture<>();

    private final Dispatcher dispatcher;
    private final Slot slot;
    private boolean started;

    SingleCall(Dispatcher dispatcher, Incoming event) {
        this.dispatcher = dispatcher;
        this.slot = Strands.detached(event);
    }

    @Override
    @Nullable
    Call next(int maxSize, long now) {
        if (!hasWork()) {
            return null;
        }
        started = true;
        return new Call(this, dispatcher.policy.name(), List.of(slot), 0, now);
    }

    @Override
    void ended(Call call, @Nullable Throwable failure, long now) {
        Throwable cause = failure == null ? call.rejections().get(slot.sequenceNumber) : failure;
        if (cause != null || call.outputs().isEmpty()) {
            settle(cause);
        } else {
            dispatcher.outbox.ship(this, call.outputs(), this::settle);
        }
    }

    @Override
    boolean hasWork() {
        return !started && !result.isDone();
    }

    @Override
    boolean stopping() {
        return false;
    }

    private void settle(@Nullable Throwable failure) {
        dispatcher.loop.execute(() -> {
            if (failure == null) {
                result.complete(null);
            } else {
                result.completeExceptionally(failure);
            }
        });
    }
}
