package io.millrace.messaging.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Sink;
import io.smallrye.reactive.messaging.ChannelRegistry;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.vertx.core.Context;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/**
 * A channel that outputs go to. A channel takes objects, which its connector serialises, and the engine holds bytes. So
 * the engine gets a ticket of the right size, and the message lives for as long as it keeps that.
 */
final class ChannelSink implements Sink {
    /** Kafka's names for what no retry can mend. */
    private static final Set<String> PERMANENT = Set.of("RecordTooLargeException", "SerializationException");

    private final String channel;
    private final ChannelRegistry registry;
    private final Context context;

    @SuppressWarnings("ArrayAsKeyOfSetOrMap") // By identity is what a ticket needs.
    private final Map<byte[], Message<?>> byTicket = Collections.synchronizedMap(new WeakHashMap<>());

    ChannelSink(String channel, ChannelRegistry registry, Context context) {
        this.channel = channel;
        this.registry = registry;
        this.context = context;
    }

    byte[] hold(Message<?> message, int weight) {
        byte[] ticket = new byte[weight];
        byTicket.put(ticket, message);
        return ticket;
    }

    @Override
    public byte[] encode(
            @Nullable String key, byte[] body, @Nullable String contentType, Map<String, Object> properties) {
        return hold(Message.of(body), body.length);
    }

    @Override
    public int batchBytes() {
        return 256 << 10;
    }

    /** It ends only when every message has its answer, so that a retry cannot overtake one. */
    @Override
    public CompletionStage<Void> write(@Nullable String key, List<byte[]> tickets) {
        return CompletableFuture.supplyAsync(
                        () -> tickets.stream().map(this::send).toArray(CompletableFuture<?>[]::new),
                        task -> context.runOnContext(unused -> task.run()))
                .thenCompose(CompletableFuture::allOf)
                .exceptionallyCompose(failure -> failedFuture(
                        PERMANENT.contains(Failures.unwrap(failure).getClass().getSimpleName())
                                ? new Refused(Failures.describe(failure))
                                : failure));
    }

    @SuppressWarnings("unchecked")
    private CompletableFuture<Void> send(byte[] ticket) {
        MutinyEmitter<Object> emitter = (MutinyEmitter<Object>) registry.getMutinyEmitter(channel);
        Message<?> message = byTicket.get(ticket);
        // One that is gone was acknowledged, in a write that another message failed.
        return message == null
                ? completedFuture(null)
                : emitter.sendMessage(message)
                        .invoke(() -> byTicket.remove(ticket))
                        .subscribeAsCompletionStage();
    }

    @Override
    public String toString() {
        return "the channel '" + channel + "'";
    }
}
