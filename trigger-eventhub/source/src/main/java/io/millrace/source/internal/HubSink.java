package io.millrace.source.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Payload;
import io.millrace.spi.Sink;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hub that outputs go to. Those with one key keep their order. */
public record HubSink(HubClient client, String hub) implements Sink<HubSink.Item> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** An event as it is sent. */
    public record Item(@Nullable String key, byte[] event) {}

    /** Call it inside the function's call. It throws for an event that the hub could never take, so that none of the call's outputs is sent. */
    public Item item(@Nullable String key, Payload payload, Map<String, ?> properties) {
        byte[] event = EventEncoder.event(key, payload.bytes(), payload.contentType(), properties);
        if (event.length > HubClient.SAFE_BATCH_BYTES) {
            // A hub that cannot be asked now will refuse it later, if it must.
            long limit = client.sizeLimit(hub)
                    .completeOnTimeout(Long.MAX_VALUE, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .exceptionally(unreachable -> Long.MAX_VALUE)
                    .join();
            long size = (long) event.length + EventEncoder.batch(key, List.of()).length + EventEncoder.BATCH_OVERHEAD;
            if (size > limit) {
                throw new Unwritable(Failures.message(HubException.tooLarge(size, limit, hub)));
            }
        }
        return new Item(key, event);
    }

    @Override
    public long weigh(Item item) {
        return item.event().length + (long) EventEncoder.BATCH_OVERHEAD;
    }

    @Override
    public Object route(Item item) {
        return requireNonNullElse(item.key(), "");
    }

    @Override
    public long maxBytes() {
        return HubClient.SAFE_BATCH_BYTES;
    }

    @Override
    public CompletableFuture<List<Answer>> write(List<Item> items) {
        return client.send(
                        hub,
                        items.getFirst().key(),
                        items.stream().map(Item::event).toList())
                .thenApply(sent -> Sink.forAll(items, Answer.WRITTEN))
                .exceptionallyCompose(failure -> {
                    if (!HubException.isAboutTheMessage(failure)) {
                        // Even a wrong key or a missing hub is worth waiting out: an operator can mend it, and no
                        // output is lost.
                        return completedFuture(Sink.forAll(items, new Answer.Failed(failure)));
                    }
                    return items.size() == 1
                            ? completedFuture(List.of(new Answer.Refused(Failures.message(failure))))
                            : writeInHalves(items);
                });
    }

    @Override
    public String toString() {
        return "the hub '" + hub + "'";
    }

    /** A hub refuses a batch as a whole, and does not say for which event. */
    private CompletableFuture<List<Answer>> writeInHalves(List<Item> items) {
        List<Item> second = items.subList(items.size() / 2, items.size());
        return write(items.subList(0, items.size() / 2))
                .thenCompose(first -> (first.getLast() instanceof Answer.Failed failed
                                ? completedFuture(Sink.forAll(second, failed))
                                : write(second))
                        .thenApply(rest ->
                                Stream.concat(first.stream(), rest.stream()).toList()));
    }
}
