package io.millrace.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A partition with a backlog that never ends, made up as it is read, so that a run needs no hundred gigabytes of disk. */
final class EndlessLog implements EventLog {
    private static final long LAST = 1_000_000_000;
    private static final long OFFSET_STEP = 2048;

    private final WireEvent template;
    private final List<String> keys;
    private final Instant enqueued = Instant.now();

    private EndlessLog(int bodySize, int keys) {
        String start = "{\"sensor\":\"machine-17\",\"value\":73.9,\"note\":\"";
        byte[] body = (start + "x".repeat(bodySize - start.length() - 2) + "\"}").getBytes(UTF_8);
        this.template = new WireEvent(EventEncoder.event(null, body, null, Map.of("source", "plant-4", "schema", 3)));
        this.keys =
                IntStream.range(0, keys).mapToObj(number -> "device-" + number).toList();
    }

    /** The local hub's own server, over one hub named {@code events}. */
    static LocalHub serve(int partitions, int bodySize, int keys) throws IOException {
        List<EndlessLog> logs = Collections.nCopies(partitions, new EndlessLog(bodySize, keys));
        return new LocalHub(
                List.of(new Hub("events", Instant.now(), logs, Path.of("unused"), List.of())),
                HubOptions.DEFAULTS,
                () -> {});
    }

    @Override
    public Cursor seek(StartPosition position) {
        long least = Math.max(0, position.least());
        return new Cursor() {
            private long next = position.annotation().equals(Wire.OFFSET) ? Math.ceilDiv(least, OFFSET_STEP) : least;

            @Override
            public byte[] next() {
                long number = next++;
                // Scattered rather than in turn, so that a key does sometimes come again while its last call runs.
                String key = keys.get(Math.floorMod(new SplittableRandom(number).nextInt(), keys.size()));
                return EventEncoder.stamped(template, key, number, number * OFFSET_STEP, enqueued);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public PartitionProperties properties() {
        return new PartitionProperties(0, LAST, Long.toString(LAST * OFFSET_STEP), enqueued);
    }

    @Override
    public void append(List<WireEvent> events, @Nullable String key, Instant now) {
        throw new IllegalArgumentException("This hub can only be read.");
    }

    @Override
    public void expire(Instant before) {}

    @Override
    public void close() {}
}
