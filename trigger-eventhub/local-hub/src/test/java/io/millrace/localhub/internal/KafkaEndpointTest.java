package io.millrace.localhub.internal;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.FileLog;
import io.millrace.testing.internal.KafkaLogin;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.ProduceResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.apache.kafka.common.requests.SaslHandshakeRequest;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With kafka-clients, unchanged. */
class KafkaEndpointTest {
    private static final TopicPartition FIRST = new TopicPartition("orders", 0);

    @TempDir
    Path folder;

    LocalHub hub;

    @BeforeEach
    void start() throws IOException {
        hub = LocalHub.start(
                folder,
                Map.of("orders", 4),
                HubOptions.DEFAULTS.with(Listeners.DEFAULTS.withPorts(0, 0, OptionalInt.of(0))));
    }

    @AfterEach
    void stop() throws IOException {
        hub.close();
    }

    @Test
    void aGroupRebalancesWithNothingLostOrRepeatedAndItsCommitsOutliveTheHub() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        try (KafkaProducer<String, String> producer = producer(Map.of());
                Reading first = new Reading(seen)) {
            Iterator<Integer> numbers = IntStream.range(0, 3000).iterator();
            Runnable thousand = () -> Stream.generate(numbers::next)
                    .limit(1000)
                    .forEach(n -> producer.send(new ProducerRecord<>("orders", "key-" + n % 50, n.toString())));
            thousand.run();
            await().atMost(Duration.ofMinutes(1)).until(() -> seen.size() >= 1000);
            try (Reading second = new Reading(seen)) {
                thousand.run();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> first.partitions == 2 && second.partitions == 2 && seen.size() >= 2000);
            }
            thousand.run();
            await().atMost(Duration.ofMinutes(1)).until(() -> first.partitions == 4 && seen.size() >= 3000);
        }
        assertThat(seen).hasSize(3000).doesNotHaveDuplicates();

        hub.close();
        start();
        try (KafkaConsumer<String, String> consumer = consumer()) {
            Set<TopicPartition> all = IntStream.range(0, 4)
                    .mapToObj(index -> new TopicPartition("orders", index))
                    .collect(Collectors.toSet());
            assertThat(consumer.committed(all).values().stream()
                            .mapToLong(OffsetAndMetadata::offset)
                            .sum())
                    .isEqualTo(3000);
            assertThat(consumer.endOffsets(all).values().stream()
                            .mapToLong(Long::longValue)
                            .sum())
                    .isEqualTo(3000);
        }
    }

    @Test
    void keysAndHeadersCrossBetweenTheProtocols() throws Exception {
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            "orders", 0, "é", (String) null, List.of(new RecordHeader("note", "hi".getBytes(UTF_8)))))
                    .get();
        }
        given().port(hub.httpPort())
                .header(
                        "Authorization",
                        LocalHub.KEY
                                .token("sb://localhost/", Instant.now().plusSeconds(60))
                                .text())
                .headers("note", "hi", "BrokerProperties", "{\"PartitionKey\":\"other\"}")
                .body("body")
                .post("/orders/partitions/0/messages")
                .then()
                .statusCode(201);

        try (KafkaConsumer<String, String> consumer = consumer()) {
            consumer.assign(List.of(FIRST));
            List<ConsumerRecord<String, String>> records =
                    consumer.poll(Duration.ofMinutes(1)).records(FIRST);
            assertThat(records)
                    .extracting(
                            ConsumerRecord::offset,
                            ConsumerRecord::key,
                            ConsumerRecord::value,
                            record -> HexFormat.of()
                                    .formatHex(
                                            record.headers().lastHeader("note").value()))
                    .containsExactly(tuple(0L, "é", null, "6869"), tuple(1L, null, "body", "a1026869"));
            assertThat(records.getLast()
                            .headers()
                            .lastHeader("x-opt-partition-key")
                            .value())
                    .endsWith("other".getBytes(UTF_8));
            assertThat(consumer.offsetsForTimes(Map.of(FIRST, records.getFirst().timestamp()))
                            .get(FIRST)
                            .offset())
                    .isZero();
        }
        try (FileLog log = new FileLog(folder.resolve("orders/0"));
                EventLog.Cursor cursor = log.seek(StartPosition.OLDEST)) {
            WireEvent event = new WireEvent(cursor.next());
            assertThat(event.systemProperties().get("x-opt-kafka-key")).isEqualTo("é".getBytes(UTF_8));
            assertThat(event.partitionKey()).isEmpty();
            assertThat(event.properties().get("note")).isEqualTo("hi".getBytes(UTF_8));
        }
    }

    @Test
    void headersOfOneNameAllComeBackAndATimeIsCalledTheLogs() throws Exception {
        List<Header> headers = Stream.of("a", "b")
                .<Header>map(hop -> new RecordHeader("via", hop.getBytes(UTF_8)))
                .toList();
        try (KafkaProducer<String, String> producer = producer(Map.of());
                KafkaConsumer<String, String> consumer = consumer()) {
            producer.send(new ProducerRecord<>("orders", 0, "key", "value", headers))
                    .get();
            consumer.assign(List.of(FIRST));

            ConsumerRecord<String, String> record =
                    consumer.poll(Duration.ofMinutes(1)).records(FIRST).getFirst();

            assertThat(record.headers()).containsExactlyElementsOf(headers);
            assertThat(record.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
        }
    }

    @Test
    void aBatchThatIsSentAgainAfterARestartIsStoredOnce() throws IOException {
        assertThat(List.of(produceTwoFrom(0), produceTwoFrom(2))).containsExactly(0L, 2L);

        hub.close();
        start();

        assertThat(List.of(produceTwoFrom(0), produceTwoFrom(2), produceTwoFrom(4)))
                .containsExactly(0L, 2L, 4L);
    }

    @Test
    void whatTheStandardTierRefusesIsRefusedAtOnce() throws IOException {
        try (KafkaProducer<String, String> gzip = producer(Map.of("compression.type", "gzip"));
                Socket socket = new Socket(
                        InetAddress.getLoopbackAddress(), hub.kafkaPort().orElseThrow())) {
            assertThatThrownBy(gzip.send(new ProducerRecord<>("orders", "value"))::get)
                    .hasMessageContaining("UnsupportedCompressionType");

            socket.getOutputStream().write(new byte[] {0x7F, 0, 0, 0});
            assertThat(socket.getInputStream().read()).isNegative();
        }
    }

    @Test
    void aProducerThatWantsNoAnswersLearnsOfARefusalByLosingItsConnection() {
        try (KafkaProducer<String, String> gzip = producer(Map.of("compression.type", "gzip", "acks", "0"))) {
            gzip.partitionsFor("orders");
            double before = closedConnections(gzip);

            gzip.send(new ProducerRecord<>("orders", "value"));

            await().until(() -> closedConnections(gzip) > before);
        }
    }

    @Test
    void aHubThatDoesNotExistHasNoCommits() {
        try (KafkaConsumer<String, String> consumer = consumer()) {
            assertThat(consumer.committed(Set.of(new TopicPartition("missing", 0)))
                            .values())
                    .allMatch(Objects::isNull);
        }
    }

    @Test
    void aTimeThatIsSpecialOnlyToLaterVersionsIsRefusedRatherThanTakenForTheOldest() throws Exception {
        hub.send("orders", null, new byte[1]).join();
        try (Admin admin = Admin.create(settings(Map.of("default.api.timeout.ms", 5000, "request.timeout.ms", 5000)))) {
            assertThat(admin.listOffsets(Map.of(FIRST, OffsetSpec.latest()))
                            .all()
                            .get()
                            .get(FIRST)
                            .offset())
                    .isOne();
            assertThatThrownBy(admin.listOffsets(Map.of(FIRST, OffsetSpec.forTimestamp(-9)))
                            .all()::get)
                    .hasCauseInstanceOf(UnsupportedVersionException.class);
        }
    }

    /** As an idempotent producer does, which no client can be told to repeat. Gives the first offset. */
    private long produceTwoFrom(int sequence) throws IOException {
        SimpleRecord record = new SimpleRecord(new byte[1]);
        ProduceRequestData produce = new ProduceRequestData().setAcks((short) -1);
        produce.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName("orders")
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setRecords(MemoryRecords.withIdempotentRecords(
                                        Compression.NONE, 7, (short) 0, sequence, record, record)))));
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), hub.kafkaPort().orElseThrow())) {
            ask(socket, new SaslHandshakeRequest(new SaslHandshakeRequestData().setMechanism("PLAIN"), (short) 1));
            ask(
                    socket,
                    new SaslAuthenticateRequest(
                            new SaslAuthenticateRequestData()
                                    .setAuthBytes(("\0$ConnectionString\0" + hub.connectionString()).getBytes(UTF_8)),
                            (short) 1));
            return ((ProduceResponse) ask(socket, new ProduceRequest(produce, (short) 7)))
                    .data()
                    .responses()
                    .iterator()
                    .next()
                    .partitionResponses()
                    .getFirst()
                    .baseOffset();
        }
    }

    private static AbstractResponse ask(Socket socket, AbstractRequest request) throws IOException {
        RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "test", 1);
        byte[] bytes = Utils.toArray(request.serializeWithHeader(header));
        socket.getOutputStream()
                .write(ByteBuffer.allocate(4 + bytes.length)
                        .putInt(bytes.length)
                        .put(bytes)
                        .array());
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
    }

    private static double closedConnections(KafkaProducer<?, ?> producer) {
        return producer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("connection-close-total"))
                .mapToDouble(metric -> (double) metric.metricValue())
                .sum();
    }

    private KafkaProducer<String, String> producer(Map<String, Object> more) {
        return new KafkaProducer<>(settings(more), new StringSerializer(), new StringSerializer());
    }

    private KafkaConsumer<String, String> consumer() {
        return new KafkaConsumer<>(
                settings(Map.of(
                        "group.id", "../a group", "auto.offset.reset", "earliest", "heartbeat.interval.ms", 200)),
                new StringDeserializer(),
                new StringDeserializer());
    }

    private Map<String, Object> settings(Map<String, Object> more) {
        Map<String, Object> settings =
                new HashMap<>(KafkaLogin.settings(hub.kafkaPort().orElseThrow(), hub.connectionString()));
        settings.putAll(more);
        return settings;
    }

    /** A member of the group, on a thread of its own. */
    private final class Reading implements AutoCloseable {
        volatile int partitions;
        private volatile boolean stopping;
        private final CompletableFuture<Void> ended;

        Reading(List<String> seen) {
            ended = CompletableFuture.runAsync(
                    () -> {
                        try (KafkaConsumer<String, String> consumer = consumer()) {
                            consumer.subscribe(List.of("orders"));
                            while (!stopping) {
                                consumer.poll(Duration.ofMillis(100)).forEach(record -> seen.add(record.value()));
                                partitions = consumer.assignment().size();
                            }
                        }
                    },
                    Thread.ofPlatform()::start);
        }

        @Override
        public void close() {
            stopping = true;
            ended.join();
        }
    }
}
