package io.millrace.nexmark.streams;

import io.millrace.nexmark.model.Model;
import io.millrace.nexmark.model.Model.Count;
import io.millrace.nexmark.model.Model.Stats;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;

/** Takes the query, {@code heap} or {@code rocksdb}, the broker, the topic for answers, and a folder. The inputs are keyed as each query needs. */
public final class StreamsQueries {
    private static final Serde<Count> COUNTS = longs(
            count -> new long[] {count.start(), count.auction(), count.bids()},
            in -> new Count(in.getLong(), in.getLong(), in.getLong()));
    private static final Serde<Stats> STATS = longs(
            stats -> new long[] {stats.low(), stats.middle(), stats.high(), stats.min(), stats.max(), stats.sum()},
            in -> new Stats(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong()));

    private StreamsQueries() {}

    public static void main(String[] arguments) throws InterruptedException {
        Properties settings = new Properties();
        settings.putAll(Map.ofEntries(
                Map.entry("application.id", arguments[3]),
                Map.entry("bootstrap.servers", arguments[2]),
                Map.entry("state.dir", arguments[4]),
                Map.entry(
                        "dsl.store.suppliers.class",
                        "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$"
                                + (arguments[1].equals("heap") ? "InMemory" : "RocksDB") + "DslStoreSuppliers"),
                Map.entry("processing.guarantee", "exactly_once_v2"),
                Map.entry("commit.interval.ms", Model.COMMIT_INTERVAL.toMillis()),
                Map.entry("statestore.cache.max.bytes", 200L << 20),
                Map.entry("topology.optimization", "all"),
                Map.entry("enable.metrics.push", false),
                Map.entry("consumer.max.poll.records", 5000),
                Map.entry("producer.batch.size", 256 << 10),
                Map.entry("producer.transaction.timeout.ms", 120_000)));
        StreamsBuilder builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
        (switch (arguments[0]) {
                    case "Q5" -> hotItems(builder);
                    case "Q8" -> newSellers(builder);
                    case "Q11" -> sessions(builder);
                    default -> auctionStats(builder);
                })
                .to(arguments[3], Produced.with(Serdes.String(), Serdes.String()));
        KafkaStreams streams = new KafkaStreams(builder.build(settings), settings);
        streams.start();
        Thread.currentThread().join();
    }

    private static KStream<String, String> hotItems(StreamsBuilder builder) {
        return read(builder, "bids", Model::bid)
                .windowedBy(TimeWindows.ofSizeWithNoGrace(Model.WINDOW).advanceBy(Model.HOP))
                .count()
                .toStream()
                .map((window, bids) -> KeyValue.pair(
                        Long.toString(window.window().start()),
                        new Count(window.window().start(), Long.parseLong(window.key()), bids)))
                .groupByKey(Grouped.with(Serdes.String(), COUNTS))
                .reduce(Count::hotter)
                .toStream()
                .mapValues(Count::answer);
    }

    /** What is kept is the name, or nothing, and then a plus once there is an auction. */
    private static KStream<String, String> newSellers(StreamsBuilder builder) {
        return read(builder, "persons", Model::person)
                .<String>cogroup((key, person, kept) -> person.name() + kept)
                .cogroup(
                        read(builder, "auctions", Model::auction),
                        (key, auction, kept) -> kept.endsWith("+") ? kept : kept + "+")
                .windowedBy(TimeWindows.ofSizeAndGrace(Model.WINDOW, Model.HOP))
                .aggregate(() -> "", Materialized.with(Serdes.String(), Serdes.String()))
                .toStream()
                .filter((window, kept) -> kept.length() > 1 && kept.endsWith("+"))
                .map((window, kept) -> KeyValue.pair(
                        window.key() + "/" + window.window().start(), kept.substring(0, kept.length() - 1)));
    }

    /** Its gap includes its end. */
    private static KStream<String, String> sessions(StreamsBuilder builder) {
        return read(builder, "bids", Model::bid)
                .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Model.WINDOW.minusMillis(1)))
                .count()
                .toStream()
                .filter((session, bids) -> bids != null)
                .map((session, bids) ->
                        KeyValue.pair(session.key() + "/" + session.window().start(), bids.toString()));
    }

    private static KStream<String, String> auctionStats(StreamsBuilder builder) {
        return read(builder, "bids", Model::bid)
                .aggregate(
                        () -> Stats.NONE,
                        (key, bid, stats) -> stats.plus(bid.price()),
                        Materialized.with(Serdes.String(), STATS))
                .toStream()
                .mapValues(Stats::answer);
    }

    private static <T> KGroupedStream<String, T> read(StreamsBuilder builder, String topic, Function<byte[], T> parse) {
        return builder.stream(topic, Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .mapValues(json -> parse.apply(json))
                .groupByKey();
    }

    private static <T> Serde<T> longs(Function<T, long[]> write, Function<ByteBuffer, T> read) {
        return Serdes.serdeFrom(
                (topic, value) -> {
                    long[] numbers = write.apply(value);
                    ByteBuffer out = ByteBuffer.allocate(Long.BYTES * numbers.length);
                    out.asLongBuffer().put(numbers);
                    return out.array();
                },
                (topic, bytes) -> bytes == null ? null : read.apply(ByteBuffer.wrap(bytes)));
    }
}
