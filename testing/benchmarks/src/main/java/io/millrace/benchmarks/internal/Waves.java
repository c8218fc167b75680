package io.millrace.benchmarks.internal;

import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Bugs;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends to each partition, now lightly and now heavily, and counts what the hub accepts. */
final class Waves implements AutoCloseable {
    private static final Duration STEP = Duration.ofMillis(200);
    private static final Duration HALF_WAVE = Duration.ofSeconds(150);
    private static final byte[] EVENT = EventEncoder.event(null, MadeUpLog.body(200), null, Map.of());

    private final EventLoop loop = new EventLoop();
    private final HubClient client;
    private final long began = System.nanoTime();
    private final AtomicLong accepted = new AtomicLong();
    private final SplittableRandom random = new SplittableRandom(1);
    private volatile boolean stopped;

    Waves(String connection) {
        client = new HubClient(
                loop, ConnectionString.parse("hub", connection), ClientOptions.named("soak", Access.DEFAULT));
        loop.execute(this::step);
    }

    long accepted() {
        return accepted.get();
    }

    void stop() {
        stopped = true;
    }

    /** How many events each partition holds. */
    Map<String, Long> lengths() {
        return lengths("events");
    }

    /** How many events the pipeline has to count. */
    long orders() {
        return lengths("orders").values().stream().mapToLong(Long::longValue).sum();
    }

    private Map<String, Long> lengths(String hub) {
        return partitions()
                .collect(Collectors.toMap(
                        id -> id, id -> client.partition(hub, id).join().lastSequenceNumber() + 1));
    }

    @Override
    public void close() {
        loop.close();
    }

    private void step() {
        if (!stopped) {
            int batch = (System.nanoTime() - began) / HALF_WAVE.toNanos() % 2 == 0 ? 4 : 22;
            partitions()
                    .forEach(id -> client.sendToPartition("events", id, Collections.nCopies(batch, EVENT))
                            .thenRun(() -> accepted.addAndGet(batch)));
            // What counts is what the hub holds in the end, whatever it answers now.
            Bugs.whenDone(
                    client.send("orders", "customer-" + random.nextInt(100), Collections.nCopies(batch, EVENT))
                            .exceptionally(lost -> null),
                    sent -> {});
            loop.schedule(STEP, this::step);
        }
    }

    private static Stream<String> partitions() {
        return IntStream.range(0, Stage.PARTITIONS).mapToObj(Integer::toString);
    }
}
