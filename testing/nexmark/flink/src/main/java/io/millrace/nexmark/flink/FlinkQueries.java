package io.millrace.nexmark.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.millrace.nexmark.model.Model;
import io.millrace.nexmark.model.Model.Bid;
import io.millrace.nexmark.model.Model.Count;
import io.millrace.nexmark.model.Model.Stats;
import io.vertx.core.Context;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Takes the query, {@code heap} or {@code rocksdb}, the broker, the topic for answers, and a folder. It runs with one slot, reuses
 * objects, and skips the shuffle wherever it can, which is the least CPU that Flink can use.
 */
public final class FlinkQueries {
    private static final TypeInformation<Tuple2<String, String>> ANSWERS = Types.TUPLE(Types.STRING, Types.STRING);

    private final StreamExecutionEnvironment env;
    private final String broker;

    private FlinkQueries(StreamExecutionEnvironment env, String broker) {
        this.env = env;
        this.broker = broker;
    }

    public static void main(String[] arguments) throws Exception {
        String topic = arguments[3];
        Map<String, String> settings = new HashMap<>(Map.of(
                "state.backend.type", arguments[1].equals("heap") ? "hashmap" : "rocksdb",
                "execution.checkpointing.interval", Model.COMMIT_INTERVAL.toMillis() + " ms",
                "execution.checkpointing.dir", Path.of(arguments[4]).toUri().toString(),
                "execution.checkpointing.incremental", "true",
                "taskmanager.memory.managed.size", "512 mb",
                "pipeline.object-reuse", "true",
                "pipeline.generic-types", "false",
                "restart-strategy.type", "none"));
        List.of(
                        "rest.bind-address",
                        "rest.address",
                        "jobmanager.bind-host",
                        "taskmanager.bind-host",
                        "taskmanager.host")
                .forEach(name -> settings.put(name, "127.0.0.1"));
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(1, Configuration.fromMap(settings));
        FlinkQueries queries = new FlinkQueries(env, arguments[2]);
        KafkaRecordSerializationSchema<Tuple2<String, String>> records = (answer, context, time) ->
                new ProducerRecord<>(topic, answer.f0.getBytes(UTF_8), answer.f1.getBytes(UTF_8));
        (switch (arguments[0]) {
                    case "Q5" -> queries.hotItems();
                    case "Q8" -> queries.newSellers();
                    case "Q11" -> queries.sessions();
                    default -> queries.auctionStats();
                })
                .sinkTo(KafkaSink.<Tuple2<String, String>>builder()
                        .setBootstrapServers(arguments[2])
                        .setRecordSerializer(records)
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix(topic)
                        .setProperty("transaction.timeout.ms", "120000")
                        .setProperty("batch.size", "262144")
                        .setProperty("linger.ms", "100")
                        .build());
        env.execute();
    }

    private DataStream<Tuple2<String, String>> hotItems() {
        WindowFunction<Long, Count, Long, TimeWindow> count = (auction, window, bids, out) -> out.collect(
                new Count(window.getStart(), auction, bids.iterator().next()));
        DataStream<Count> counts = bids(Bid::auction)
                .window(SlidingEventTimeWindows.of(Model.WINDOW, Model.HOP))
                .aggregate(new Counting(), count, Types.LONG, TypeInformation.of(Count.class));
        return DataStreamUtils.reinterpretAsKeyedStream(counts, Count::start, Types.LONG)
                .window(TumblingEventTimeWindows.of(Model.HOP))
                .reduce(Count::hotter)
                .map(hottest -> Tuple2.of(Long.toString(hottest.start()), hottest.answer()), ANSWERS);
    }

    /** What is kept is the name, or nothing, and then a plus once there is an auction. */
    private DataStream<Tuple2<String, String>> newSellers() {
        TypeInformation<Tuple2<Long, String>> type = Types.TUPLE(Types.LONG, Types.STRING);
        WindowFunction<Tuple2<Long, String>, Tuple2<String, String>, Long, TimeWindow> answer =
                (id, window, all, out) -> {
                    String kept = all.iterator().next().f1;
                    if (kept.length() > 1 && kept.endsWith("+")) {
                        out.collect(Tuple2.of(id + "/" + window.getStart(), kept.substring(0, kept.length() - 1)));
                    }
                };
        return read("persons", type, json -> {
                    Model.Person person = Model.person(json);
                    return Tuple2.of(person.id(), person.name());
                })
                .union(read(
                        "auctions", type, json -> Tuple2.of(Model.auction(json).seller(), "+")))
                .keyBy(either -> either.f0, Types.LONG)
                .window(TumblingEventTimeWindows.of(Model.WINDOW))
                .reduce(
                        (kept, next) -> Tuple2.of(
                                kept.f0,
                                !next.f1.equals("+")
                                        ? next.f1 + kept.f1
                                        : kept.f1.endsWith("+") ? kept.f1 : kept.f1 + "+"),
                        answer,
                        ANSWERS);
    }

    /** Its gap includes its end. */
    private DataStream<Tuple2<String, String>> sessions() {
        WindowFunction<Long, Tuple2<String, String>, Long, TimeWindow> answer =
                (bidder, session, bids, out) -> out.collect(Tuple2.of(
                        bidder + "/" + session.getStart(),
                        bids.iterator().next().toString()));
        return bids(Bid::bidder)
                .window(EventTimeSessionWindows.withGap(Model.WINDOW.minusMillis(1)))
                .aggregate(new Counting(), answer, Types.LONG, ANSWERS);
    }

    private DataStream<Tuple2<String, String>> auctionStats() {
        return bids(Bid::auction).process(new RunningStats(), ANSWERS);
    }

    private KeyedStream<Bid, Long> bids(KeySelector<Bid, Long> key) {
        return DataStreamUtils.reinterpretAsKeyedStream(
                read("bids", TypeInformation.of(Bid.class), Model::bid), key, Types.LONG);
    }

    private <T> DataStream<T> read(String topic, TypeInformation<T> type, SerializableFunction<byte[], T> parse) {
        KafkaSource<T> source = KafkaSource.<T>builder()
                .setBootstrapServers(broker)
                .setTopics(topic)
                .setProperty("max.poll.records", "5000")
                .setValueOnlyDeserializer(new Parsing<>(type, parse))
                .build();
        return env.fromSource(source, WatermarkStrategy.forMonotonousTimestamps(), topic);
    }

    private static final class Parsing<T> extends AbstractDeserializationSchema<T> {
        private final SerializableFunction<byte[], T> parse;

        Parsing(TypeInformation<T> type, SerializableFunction<byte[], T> parse) {
            super(type);
            this.parse = parse;
        }

        @Override
        public T deserialize(byte[] json) {
            return parse.apply(json);
        }
    }

    private static final class Counting implements AggregateFunction<Bid, Long, Long> {
        @Override
        public Long createAccumulator() {
            return 0L;
        }

        @Override
        public Long add(Bid bid, Long count) {
            return count + 1;
        }

        @Override
        public Long getResult(Long count) {
            return count;
        }

        @Override
        public Long merge(Long one, Long other) {
            return one + other;
        }
    }

    /** Sends a key's latest figures at the next full second. */
    @SuppressWarnings("NullAway.Init")
    private static final class RunningStats extends KeyedProcessFunction<Long, Bid, Tuple2<String, String>> {
        private transient ValueState<Stats> stats;

        @Override
        public void open(OpenContext context) {
            stats = getRuntimeContext().getState(new ValueStateDescriptor<>("stats", Stats.class));
        }

        @Override
        public void processElement(Bid bid, Context context, Collector<Tuple2<String, String>> out) throws IOException {
            stats.update(requireNonNullElse(stats.value(), Stats.NONE).plus(bid.price()));
            long interval = Model.COMMIT_INTERVAL.toMillis();
            context.timerService()
                    .registerProcessingTimeTimer(
                            (context.timerService().currentProcessingTime() / interval + 1) * interval);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<Tuple2<String, String>> out)
                throws IOException {
            out.collect(
                    Tuple2.of(context.getCurrentKey().toString(), stats.value().answer()));
        }
    }
}
