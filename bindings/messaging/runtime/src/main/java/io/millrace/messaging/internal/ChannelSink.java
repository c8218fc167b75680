package io.millrace.messaging.internal;

import io.millrace.common.internal.Failures;
import io.millrace.spi.Sink;
import io.smallrye.reactive.messaging.ChannelRegistry;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.vertx.core.Context;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Message;

/** A channel that outputs go to. It takes objects, which its connector serialises. */
record ChannelSink(String channel, ChannelRegistry registry, Context context) implements Sink<ChannelSink.Item> {
    /** Kafka's names for what no retry can mend. */
    private static final Set<String> PERMANENT = Set.of("RecordTooLargeException", "SerializationException");

    record Item(String key, Message<?> message, long weight) {}

    @Override
    public long weigh(Item item) {
        return item.weight();
    }

    @Override
    public Object route(Item item) {
        return item.key();
    }

    @Override
    public long maxBytes() {
        return 256 << 10;
    }

    /** It ends only when every message has its answer, so that a retry cannot overtake one. */
    @Override
    public CompletionStage<List<Answer>> write(List<Item> items) {
        return CompletableFuture.supplyAsync(
                        () -> items.stream().map(this::send).toList(),
                        task -> context.runOnContext(unused -> task.run()))
                .thenCompose(sent -> CompletableFuture.allOf(sent.toArray(CompletableFuture<?>[]::new))
                        .thenApply(unused ->
                                sent.stream().map(CompletableFuture::join).toList()));
    }

    @Override
    public String toString() {
        return "the channel '" + channel + "'";
    }

    @SuppressWarnings("unchecked")
    private CompletableFuture<Answer> send(Item item) {
        MutinyEmitter<Object> emitter = (MutinyEmitter<Object>) registry.getMutinyEmitter(channel);
        return emitter.sendMessage(item.message())
                .subscribeAsCompletionStage()
                .handle((sent, failure) -> failure == null
                        ? Answer.WRITTEN
                        : PERMANENT.contains(Failures.unwrap(failure).getClass().getSimpleName())
                                ? new Answer.Refused(Failures.describe(failure))
                                : new Answer.Failed(failure));
    }
}
