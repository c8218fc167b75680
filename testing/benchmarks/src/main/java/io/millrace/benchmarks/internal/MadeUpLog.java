package io.millrace.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.testing.internal.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A partition whose events are made up as they are read, and dropped as they are written, so that a run needs no hundred gigabytes of disk. */
final class MadeUpLog implements EventLog {
    private static final long ENDLESS = 1_000_000_000;
    private static final long OFFSET_STEP = 2048;

    private final WireEvent template;
    /** Null unless every thousandth event is from another source. */
    private @Nullable WireEvent rare;

    private final LongFunction<String> keyOf;
    private final Instant enqueued = Instant.now();
    private final AtomicLong length;
    /** How many there are, if they are this log's to choose. */
    private int keys;

    MadeUpLog(int bodySize, int keys, long length) {
        this(bodySize, scattered(names(keys).toList()), length);
        this.keys = keys;
    }

    /** {@code keyOf} gives the key of each sequence number. */
    MadeUpLog(int bodySize, LongFunction<String> keyOf, long length) {
        this.template =
                new WireEvent(EventEncoder.event(null, body(bodySize), null, Map.of("source", "plant-4", "schema", 3)));
        this.keyOf = keyOf;
        this.length = new AtomicLong(length);
    }

    MadeUpLog withRareEvents() {
        rare = new WireEvent(EventEncoder.event(null, template.body(), null, Map.of("source", "plant-5", "schema", 3)));
        return this;
    }

    static MadeUpLog endless(int bodySize, int keys) {
        return new MadeUpLog(bodySize, keys, ENDLESS);
    }

    /** The local hub's own server, over one hub named {@code events} that is never read to its end. */
    static LocalHub serve(int partitions, int bodySize, int keys) throws IOException {
        return new LocalHub(
                List.of(endless(bodySize, keys).asHub("events", partitions)), HubOptions.DEFAULTS, () -> {});
    }

    /** A {@link Reading} of this size. */
    static byte[] body(int size) {
        String start = "{\"sensor\":\"machine-17\",\"value\":73.9,\"note\":\"";
        return (start + "x".repeat(size - start.length() - 2) + "\"}").getBytes(UTF_8);
    }

    /** A hub in which every partition is this log. */
    Hub asHub(String name, int partitions) {
        return new Hub(name, enqueued, Collections.nCopies(partitions, this), Path.of("unused"), List.of());
    }

    /** A hub that is never read to its end, with each of these keys in the partition that the service would put it in. */
    Hub asHubWithKeysInPlace(String name, int partitions) {
        Map<Integer, List<String>> byPartition =
                names(keys).collect(Collectors.groupingBy(key -> KeyHash.partition(key, partitions)));
        return new Hub(
                name,
                enqueued,
                IntStream.range(0, partitions)
                        .<EventLog>mapToObj(partition -> byPartition.containsKey(partition)
                                ? new MadeUpLog(template.body().length, scattered(byPartition.get(partition)), ENDLESS)
                                : new MadeUpLog(template.body().length, 1, 0))
                        .toList(),
                Path.of("unused"),
                List.of());
    }

    /** Readers notice within a second. */
    void grow(long events) {
        length.addAndGet(events);
    }

    long length() {
        return length.get();
    }

    @Override
    public Cursor seek(StartPosition position) {
        long least = Math.max(0, position.least());
        return new Cursor() {
            private long next = position.annotation().equals(Wire.OFFSET) ? Math.ceilDiv(least, OFFSET_STEP) : least;

            @Override
            public byte @Nullable [] next() {
                if (next >= length()) {
                    return null;
                }
                long number = next++;
                return EventEncoder.stamped(
                        rare != null && number % 1000 == 0 ? rare : template,
                        keyOf.apply(number),
                        number,
                        number * OFFSET_STEP,
                        enqueued);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public PartitionProperties properties() {
        long last = length() - 1;
        return new PartitionProperties(0, last, Long.toString(last < 0 ? -1 : last * OFFSET_STEP), enqueued);
    }

    @Override
    public void append(List<WireEvent> events, @Nullable String key, Instant now) {
        grow(events.size());
    }

    @Override
    public void expire(Instant before) {}

    @Override
    public void close() {}

    /** Scattered rather than in turn, so that a key does sometimes come again while its last call runs. */
    private static LongFunction<String> scattered(List<String> keys) {
        return number -> keys.get(Math.floorMod(new SplittableRandom(number).nextInt(), keys.size()));
    }

    private static Stream<String> names(int count) {
        return IntStream.range(0, count).mapToObj(number -> "device-" + number);
    }
}
