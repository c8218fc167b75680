package io.millrace.client.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.jspecify.annotations.Nullable;

/** A namespace, and any of its hubs. Any thread may call it. Futures fail with {@link HubException}. */
public final class HubClient {
    /** A batch size that every tier accepts, with room for the envelope. */
    public static final int SAFE_BATCH_BYTES = 200_000;

    /** For those who only watch a hub: half of the service's quota of management reads, so that hosts keep theirs. */
    public static final int READS_PER_SECOND = 25;

    public static final int READS_AT_ONCE = 2 * READS_PER_SECOND;

    /** On some tiers a hub can be given more partitions, which moves its keys. */
    private static final Duration PARTITIONS_TRUSTED_FOR = Duration.ofSeconds(10);

    private static final Duration THROTTLING_WAIT = Duration.ofSeconds(4);

    private final EventLoop loop;
    private final ConnectionString namespace;
    private final ClientOptions options;
    private final Supplier<io.vertx.core.Future<ByteStream>> dialer;
    private final TokenSource tokens;
    private final Reconnecting reading = new Reconnecting();

    /** A send that gets no answer ends its connection, which must not cost every receiver its link. */
    private final Reconnecting sending = new Reconnecting();

    private final KeyEvidence evidence;
    private final Map<String, KnownPartitions> partitions = new ConcurrentHashMap<>();

    private final Map<String, Long> partitionsAskedAt = new HashMap<>();

    private record KnownPartitions(List<String> ids, long readAt) {}

    public HubClient(EventLoop loop, ConnectionString namespace, ClientOptions options) {
        this(loop, namespace, options, new KeyEvidence());
    }

    /** All clients of one namespace may share the {@code evidence}. */
    public HubClient(EventLoop loop, ConnectionString namespace, ClientOptions options, KeyEvidence evidence) {
        this.evidence = evidence;
        this.loop = loop;
        this.namespace = namespace;
        this.options = options;
        this.dialer = Dialer.to(namespace, options.access().network(), loop.vertx());
        this.tokens = TokenSource.of(namespace, options, loop);
    }

    public EventLoop loop() {
        return loop;
    }

    public ConnectionString namespace() {
        return namespace;
    }

    /** Connects and puts a token, which any right on the hub allows. */
    public CompletableFuture<?> checkAccess(String hub) {
        return loop.submit(() -> sending.authorized(hub, hub));
    }

    /** The most bytes that a hub takes in one batch. Asking opens a link, which takes the right to send. */
    public CompletableFuture<Long> sizeLimit(String hub) {
        return loop.submit(() -> sending.authorized(hub, hub).thenCompose(open -> {
            EventSender sender = open.sender(hub, hub);
            return open.timed(sender.attached()).thenApply(unused -> sender.sizeLimit());
        }));
    }

    public CompletableFuture<HubProperties> hub(String hub) {
        return read(hub, Map.of("type", Wire.HUB_TYPE)).thenApply(reply -> {
            List<String> ids = List.of(field(reply, "partition_ids", String[].class));
            partitions.put(hub, new KnownPartitions(ids, loop.nanoTime()));
            return new HubProperties(time(reply, "created_at"), ids);
        });
    }

    /** A hub's partitions, if a sender can tell which of them the service would put a key in; or else none. Call it on the loop. */
    public List<String> partitionsForKeys(String hub) {
        if (!evidence.holds()) {
            return List.of();
        }
        KnownPartitions known = partitions.get(hub);
        Long asked = partitionsAskedAt.get(hub);
        if (asked == null || loop.hasElapsed(PARTITIONS_TRUSTED_FOR.dividedBy(2), asked)) {
            partitionsAskedAt.put(hub, loop.nanoTime());
            hub(hub);
        }
        return known == null || loop.hasElapsed(PARTITIONS_TRUSTED_FOR, known.readAt()) ? List.of() : known.ids();
    }

    public CompletableFuture<PartitionProperties> partition(String hub, String partition) {
        return read(hub, Map.of("type", Wire.PARTITION_TYPE, "partition", partition))
                .thenApply(reply -> {
                    long last = field(reply, Wire.LAST_SEQUENCE_NUMBER, Number.class)
                            .longValue();
                    boolean empty = last < 0 || Objects.equals(reply.get("is_partition_empty"), true);
                    long first = empty
                            ? last + 1
                            : Math.max(
                                    0,
                                    field(reply, "begin_sequence_number", Number.class)
                                            .longValue());
                    return new PartitionProperties(
                            first,
                            last,
                            field(reply, Wire.LAST_OFFSET, String.class),
                            time(reply, Wire.LAST_ENQUEUED_TIME));
                });
    }

    /** Call it on the loop. The listener hears nothing before this returns. */
    public Subscription subscribe(Subscription.Request request, Subscription.Listener listener) {
        PartitionReceiver receiver = new PartitionReceiver(request, options.name(), listener, events -> {
            KnownPartitions known = evidence.holds() ? null : partitions.get(request.hub());
            if (known != null) {
                evidence.observe(
                        request.hub(),
                        known.ids().indexOf(request.partition()),
                        known.ids().size(),
                        events);
            }
        });
        reading.authorized(request.hub(), request.address())
                .whenCompleteAsync(
                        (open, failure) -> {
                            if (failure == null) {
                                receiver.attach(open);
                            } else {
                                receiver.ended(HubException.of(failure));
                            }
                        },
                        loop);
        return receiver;
    }

    /** Sends events from {@link EventEncoder#event} as one batch, to the key's partition or else to any. */
    public CompletableFuture<Void> send(String hub, @Nullable String key, List<byte[]> events) {
        return send(hub, hub, key, events);
    }

    public CompletableFuture<Void> sendToPartition(String hub, String partition, List<byte[]> events) {
        return send(hub, hub + "/Partitions/" + partition, null, events);
    }

    private CompletableFuture<Void> send(String hub, String address, @Nullable String key, List<byte[]> events) {
        byte[] batch = EventEncoder.batch(key, events);
        return loop.submit(() -> sending.authorized(hub, address)
                .thenCompose(open -> open.timed(open.sender(hub, address).send(batch)))
                .exceptionallyCompose(this::afterThrottling));
    }

    /** Holds a throttled send's failure back for as long as the service asks, so that no caller can try again sooner. */
    private CompletableFuture<Void> afterThrottling(Throwable failure) {
        if (HubException.kindOf(failure) != HubException.Kind.BUSY) {
            return failedFuture(failure);
        }
        CompletableFuture<Void> late = new CompletableFuture<>();
        loop.schedule(THROTTLING_WAIT, () -> late.completeExceptionally(failure));
        return late;
    }

    private CompletableFuture<Map<?, ?>> read(String hub, Map<String, Object> what) {
        // The request carries its own token. Where a role on one consumer group is enough for that, none could be put
        // for the hub.
        boolean byRole = namespace.authentication() instanceof Authentication.Entra;
        return loop.submit(() -> (byRole ? reading.connected() : reading.authorized(hub, hub))
                        .thenCompose(open -> open.tokens.forReading(hub).thenCompose(token -> {
                            Map<String, Object> request = new HashMap<>(what);
                            request.putAll(Map.of("operation", "READ", "name", hub, "security_token", token.text()));
                            return open.request(Wire.MANAGEMENT, hub, request, null);
                        })))
                .thenApply(reply ->
                        reply.getBody() instanceof AmqpValue body && body.getValue() instanceof Map<?, ?> map
                                ? map
                                : Map.of());
    }

    private CompletableFuture<HubConnection> connect() {
        CompletableFuture<HubConnection> connected = new CompletableFuture<>();
        dialer.get()
                .onSuccess(stream -> connected.complete(new HubConnection(loop, stream, namespace, tokens, options)))
                .onFailure(failure -> connected.completeExceptionally(Errors.unreachable(namespace, failure)));
        return connected;
    }

    private static Instant time(Map<?, ?> reply, String name) {
        return field(reply, name, Date.class).toInstant();
    }

    private static <T> T field(Map<?, ?> reply, String name, Class<T> type) {
        Object value = reply.get(name);
        if (!type.isInstance(value)) {
            throw new HubException(
                    HubException.Kind.TRANSIENT, "The hub's description of itself has no usable " + name + ".");
        }
        return type.cast(requireNonNull(value));
    }

    /** A connection that is made when it is first used, and again after it has ended. */
    private final class Reconnecting {
        private @Nullable CompletableFuture<HubConnection> connection;

        CompletableFuture<HubConnection> authorized(String hub, String address) {
            return connected()
                    .thenCompose(open -> open.tokens.authorize(hub, address).thenApply(unused -> open));
        }

        CompletableFuture<HubConnection> connected() {
            if (connection == null
                    || connection.isCompletedExceptionally()
                    || (connection.isDone() && connection.join().isClosed())) {
                connection = connect();
            }
            return connection;
        }
    }
}
