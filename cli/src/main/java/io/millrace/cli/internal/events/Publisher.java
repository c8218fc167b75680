package io.millrace.cli.internal.events;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Backoff;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gathers events into batches by key, and sends them so that each key's stay in order. One thread uses it. */
public final class Publisher {
    private static final int MAX_PENDING_BYTES = 2 << 20;
    private static final int MAX_PENDING_KEYS = 250;

    /** Batches without a key go to each partition in turn, so they should not be too few. */
    private static final int MAX_KEYLESS_BATCH = 100;

    private static final int TRIES = 12;

    private final HubClient client;
    private final String hub;
    private final @Nullable String partition;
    private final Map<Optional<String>, List<byte[]>> pending = new LinkedHashMap<>();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong resent = new AtomicLong();
    private long pendingBytes;

    public Publisher(HubClient client, String hub, @Nullable String partition) {
        this.client = client;
        this.hub = hub;
        this.partition = partition;
    }

    public void add(@Nullable String key, byte[] event) {
        pending.computeIfAbsent(Optional.ofNullable(key), unused -> new ArrayList<>())
                .add(event);
        pendingBytes += event.length;
        if (pendingBytes >= MAX_PENDING_BYTES || pending.size() >= MAX_PENDING_KEYS) {
            flush();
        }
    }

    /** Returns once the hub has all that was added. */
    public void flush() {
        List<CompletableFuture<Void>> keys = new ArrayList<>();
        pending.forEach((key, events) -> {
            CompletableFuture<Void> inOrder = completedFuture(null);
            for (List<byte[]> batch : batches(events, key.isPresent() ? Integer.MAX_VALUE : MAX_KEYLESS_BATCH)) {
                inOrder = inOrder.thenCompose(unused -> send(key.orElse(null), batch, 1));
            }
            keys.add(inOrder);
        });
        pending.clear();
        pendingBytes = 0;
        CompletableFuture.allOf(keys.toArray(CompletableFuture<?>[]::new)).join();
    }

    /** How many events the hub has accepted. */
    long sent() {
        return sent.get();
    }

    /** How many were sent again after their answer was lost, and so may be in the hub twice. */
    long resent() {
        return resent.get();
    }

    private CompletableFuture<Void> send(@Nullable String key, List<byte[]> batch, int attempt) {
        long sentBefore = sent.get();
        return (partition == null ? client.send(hub, key, batch) : client.sendToPartition(hub, partition, batch))
                .thenRun(() -> sent.addAndGet(batch.size()))
                .exceptionallyCompose(failure -> {
                    if (attempt == TRIES || !HubException.isRetryable(failure)) {
                        return failedFuture(failure);
                    }
                    if (attempt == 1 && HubException.kindOf(failure) != HubException.Kind.BUSY) {
                        resent.addAndGet(batch.size());
                    }
                    // While others get through, a throttled batch is only waiting for its turn.
                    boolean queueing =
                            HubException.kindOf(failure) == HubException.Kind.BUSY && sent.get() > sentBefore;
                    long wait = Backoff.INFRASTRUCTURE
                            .after(attempt, ThreadLocalRandom.current())
                            .toMillis();
                    return CompletableFuture.runAsync(
                                    () -> {}, CompletableFuture.delayedExecutor(wait, TimeUnit.MILLISECONDS))
                            .thenCompose(unused -> send(key, batch, queueing ? attempt : attempt + 1));
                });
    }

    private static List<List<byte[]>> batches(List<byte[]> events, int maxCount) {
        List<List<byte[]>> batches = new ArrayList<>();
        long room = 0;
        for (byte[] event : events) {
            int size = event.length + EventEncoder.BATCH_OVERHEAD;
            if (size > room || batches.getLast().size() == maxCount) {
                batches.add(new ArrayList<>());
                room = HubClient.SAFE_BATCH_BYTES;
            }
            batches.getLast().add(event);
            room -= size;
        }
        return batches;
    }
}
