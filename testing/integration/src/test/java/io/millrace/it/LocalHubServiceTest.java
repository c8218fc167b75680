package io.millrace.it;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubClientBuilder;
import com.azure.messaging.eventhubs.EventHubProducerClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import io.millrace.testing.internal.Certificate;
import io.millrace.testing.internal.Child;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The local hub's Kafka endpoint, Capture and throttling, with other people's clients and real processes. */
class LocalHubServiceTest extends Deployment {
    @Test
    @Tag("tools")
    void kcatProducesAndConsumesInAGroupThatRebalancesOverTlsAndAFunctionKeepsItsKeysInOrder() throws Exception {
        Certificate certificate = Certificate.forHost("localhost", folder);
        variables.putAll(certificate.asTrustSettings());
        startHubFrom(
                "{\"kafkaPort\": 0, \"tls\": {\"certificate\": \"%s\", \"key\": \"%s\"}, \"hubs\": [{\"name\": \"notes\"}, {\"name\": \"copies\"}]}"
                        .formatted(certificate.certificatePem(), certificate.keyPem()));
        Path settings = Files.writeString(
                folder.resolve("kcat.conf"), """
                bootstrap.servers=localhost:%s
                broker.address.family=v4
                security.protocol=SASL_SSL
                ssl.ca.location=%s
                sasl.mechanisms=PLAIN
                sasl.username=$ConnectionString
                sasl.password=%s
                """.formatted(kafkaPort(), certificate.certificatePem(), connection));
        Function<String, Child> kcat = options -> app(Child.start(
                Map.of(),
                Stream.concat(Stream.of("kcat", "-F", settings.toString()), Stream.of(options.split(" ")))
                        .toList()));
        String consume = "-G readers -u -X auto.offset.reset=earliest -X heartbeat.interval.ms=200 notes";
        List<String> notes = IntStream.range(0, 2000)
                .mapToObj(n -> "k%d/%04d".formatted(n % 10, n))
                .toList();

        Child first = kcat.apply(consume);
        first.awaitLine("assigned: .*,.*,.*,");
        Child second = kcat.apply(consume);
        second.awaitLine("assigned: notes \\[\\d], notes \\[\\d]$");
        kcat.apply("-P -t notes -K : -l "
                        + Files.write(
                                folder.resolve("notes"),
                                notes.stream()
                                        .map(note -> note.substring(0, 2) + ":" + note)
                                        .toList()))
                .succeeded();
        startBound("copy", certificate.asTrustSettings());

        Function<Child, List<String>> consumed = member ->
                member.lines().stream().filter(line -> line.startsWith("k")).toList();
        eventually(() -> consumed.apply(first).size() + consumed.apply(second).size() >= notes.size());
        assertThat(Stream.of(first, second).map(consumed))
                .noneMatch(List::isEmpty)
                .flatMap(some -> some)
                .containsExactlyInAnyOrderElementsOf(notes);
        awaitNoBacklog();
        assertThat(byKey(tail("copies"))).isEqualTo(byKey(notes));
    }

    @Test
    void captureFilesHoldEachEventOnceAcrossAKillAndAFunctionSeesThemAll() throws IOException {
        useAzurite();
        String config = """
                {"hubs": [{"name": "readings", "capture": {"storage": "%s", "interval": "2s", "bytes": 300000, "skipEmpty": true, "notify": "captured"}},
                          {"name": "captured"}, {"name": "copies"}, {"name": "replayed"}]}""".formatted(storage);
        startHubFrom(config);
        BlobContainerClient container = new BlobContainerClientBuilder()
                .connectionString(storage)
                .containerName("capture")
                .buildClient();
        send(hotReadings(0, 30_000), "readings", "--key-field", "sensor");
        eventually(() ->
                container.exists() && container.listBlobs().stream().findAny().isPresent());
        hub.close();
        startHubFrom(config);
        send(hotReadings(30_000, 40_000), "readings", "--key-field", "sensor");
        startBound("unpack", Map.of());

        eventually(() -> new HashSet<>(tail("copies")).size() == 40_000);

        List<String> bodies = new ArrayList<>();
        for (BlobItem file : container.listBlobs()) {
            assertThat(file.getName()).matches("localhost/readings/[0-3]/\\d{4}(/\\d\\d){5}\\.avro");
            byte[] avro =
                    container.getBlobClient(file.getName()).downloadContent().toBytes();
            try (var records =
                    new DataFileStream<GenericRecord>(new ByteArrayInputStream(avro), new GenericDatumReader<>())) {
                records.forEach(record ->
                        bodies.add(UTF_8.decode((ByteBuffer) record.get("Body")).toString()));
            }
            millrace(
                    "send",
                    "replayed",
                    Files.write(folder.resolve("file.avro"), avro).toString());
        }
        assertThat(bodies.stream().sorted().toList())
                .isEqualTo(hotReadings(0, 40_000).sorted().toList());

        assertThat(bySensor(tail("replayed")))
                .isEqualTo(bySensor(hotReadings(0, 40_000).toList()));
    }

    @Test
    void atOneUnitOurOutputsAndMicrosoftsProducerBackOffAndLoseNothing() throws IOException {
        startHub("readings:4", "alerts:4", "java:4");
        send(hotReadings(0, 5000), "readings", "--key-field", "sensor");
        hub.close();
        startHubFrom("{\"throughput\": {\"units\": 1}}");

        startThermostat().awaitLine("50002");
        awaitNoBacklog();
        sendWithMicrosoftsProducer(4000);

        assertThat(bySensor(tail("alerts")))
                .isEqualTo(bySensor(hotReadings(0, 5000).toList()));
        assertThat(tail("java")).hasSize(4000).doesNotHaveDuplicates();
        assertThat(metric("throttled_requests_total{hub=\"java\"}")).isPositive();
        assertThat(metric("incoming_events_total{hub=\"alerts\"}")).isEqualTo(5000);
    }

    @Test
    void withAutoInflateTheThrottlingEnds() throws IOException {
        startHubFrom("{\"throughput\": {\"units\": 1, \"maxUnits\": 20}, \"hubs\": [{\"name\": \"java\"}]}");
        String throttled = "throttled_requests_total{hub=\"java\"}";

        eventually(() -> {
            long before = metric(throttled);
            sendWithMicrosoftsProducer(3000);
            return before > 0 && metric(throttled) == before;
        });

        assertThat(metric("throughput_units")).isBetween(2L, 20L);
    }

    private void sendWithMicrosoftsProducer(int count) {
        try (EventHubProducerClient producer = new EventHubClientBuilder()
                .connectionString(connection, "java")
                .retryOptions(new AmqpRetryOptions().setMaxRetries(10))
                .buildProducerClient()) {
            for (int from = 0; from < count; from += 500) {
                producer.send(IntStream.range(from, from + 500)
                        .mapToObj(n -> new EventData("event " + n))
                        .toList());
            }
        }
    }

    private long metric(String name) {
        return given().port(httpPort())
                .get("/metrics")
                .asString()
                .lines()
                .filter(line -> line.startsWith("millrace_hub_" + name + " "))
                .mapToLong(line -> Long.parseLong(line.replaceFirst(".* ", "")))
                .sum();
    }

    private static Map<String, List<String>> byKey(List<String> notes) {
        return notes.stream().collect(Collectors.groupingBy(note -> note.substring(0, 2)));
    }

    private static Map<String, List<String>> bySensor(List<String> readings) {
        return readings.stream().collect(Collectors.groupingBy(reading -> reading.split(",", 2)[0]));
    }
}
