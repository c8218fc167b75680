package io.millrace.source.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.lane.Effect.Answer;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.spi.Payload;
import io.millrace.spi.Sink.Unwritable;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A hub that outputs go to. Those with one key keep their order. */
public record HubSink(HubClient client, String hub) implements NumberedSink<HubSink.Item> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Keys share so many routes, by their hash. That keeps each key's order, whether its events are then batched by key or by partition. */
    private static final int ROUTES_FOR_KEYS = 16;

    /**
     * An event as it is sent.
     *
     * @param partition null unless it is numbered
     * @param slot of its key, or -1 if it has a partition or no key
     */
    public record Item(
            @Nullable String key, byte[] event, @Nullable String partition, int slot) {
        public Item(@Nullable String key, byte[] event, @Nullable String partition) {
            this(key, event, partition, key == null || partition != null ? -1 : KeyHash.slot(key));
        }
    }

    /** Call it inside the function's call. It throws for an event that the hub could never take, so that none of the call's outputs is sent. */
    public Item item(@Nullable String key, Payload payload, Map<String, ?> properties) {
        return item(key, payload, properties, 0);
    }

    /** The same for an event that is to grow by some bytes. */
    public Item item(@Nullable String key, Payload payload, Map<String, ?> properties, int growth) {
        byte[] event = EventEncoder.event(key, payload.bytes(), payload.contentType(), withoutStamp(properties));
        if (event.length > HubClient.SAFE_BATCH_BYTES) {
            // A hub that cannot be asked now will refuse it later, if it must.
            long limit = client.sizeLimit(hub)
                    .completeOnTimeout(Long.MAX_VALUE, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .exceptionally(unreachable -> Long.MAX_VALUE)
                    .join();
            long size = (long) event.length
                    + growth
                    + EventEncoder.batch(key, List.of()).length
                    + EventEncoder.BATCH_OVERHEAD;
            if (size > limit) {
                throw new Unwritable(Failures.message(HubException.tooLarge(size, limit, hub)));
            }
        }
        return new Item(key, event, null);
    }

    @Override
    public String id() {
        return (client.namespace().host() + "/" + hub).toLowerCase(Locale.ROOT);
    }

    @Override
    public CompletableFuture<List<String>> partitions() {
        return client.hub(hub).thenApply(HubProperties::partitions);
    }

    @Override
    public int partitionOf(Item item, int partitions) {
        return item.key() == null ? -1 : KeyHash.partition(item.key(), partitions);
    }

    @Override
    public Item numbered(Item item, String partition, String stamp, String time) {
        return new Item(
                item.key(), EventEncoder.withProperties(item.event(), PROPERTY, stamp, TIME_PROPERTY, time), partition);
    }

    /** One that is not numbered yet has an empty partition, and its key at the end. */
    @Override
    public byte[] toBytes(Item item) {
        BytesOut out = new BytesOut(item.event().length + 16)
                .text(requireNonNullElse(item.partition(), ""))
                .bytes(item.event());
        return (item.partition() == null && item.key() != null ? out.text(item.key()) : out).toBytes();
    }

    @Override
    public Item fromBytes(byte[] stored) {
        BytesIn in = new BytesIn(stored);
        String partition = in.text();
        byte[] event = in.bytes();
        return new Item(in.hasMore() ? in.text() : null, event, partition.isEmpty() ? null : partition);
    }

    @Override
    public long weigh(Item item) {
        return item.event().length + (long) EventEncoder.BATCH_OVERHEAD;
    }

    @Override
    public Object route(Item item) {
        return item.slot() < 0
                ? requireNonNullElse(item.partition(), "")
                : (Object) (item.slot() * ROUTES_FOR_KEYS / KeyHash.SLOTS);
    }

    @Override
    public long maxBytes() {
        return HubClient.SAFE_BATCH_BYTES;
    }

    @Override
    public CompletableFuture<List<Answer>> write(List<Item> items) {
        return client.loop().submit(() -> new HubWrite(this, items).send());
    }

    @Override
    public String toString() {
        return "the hub '" + hub + "'";
    }

    /** A number says who sent one event, and would make a reader drop any other that had it. */
    private static Map<String, ?> withoutStamp(Map<String, ?> properties) {
        if (!properties.containsKey(PROPERTY) && !properties.containsKey(TIME_PROPERTY)) {
            return properties;
        }
        Map<String, ?> others = new LinkedHashMap<>(properties);
        others.keySet().removeAll(Set.of(PROPERTY, TIME_PROPERTY));
        return others;
    }
}
