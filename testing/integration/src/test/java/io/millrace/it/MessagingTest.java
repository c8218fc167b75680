package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Settings;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.KafkaLogin;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class MessagingTest extends Deployment {
    @Test
    void aPlainRelayLosesAndRepeatsNothingAsASecondInstanceJoinsAndTheFirstLeaves() throws IOException {
        startHub("in:4", "out:4");
        List<String> texts =
                IntStream.range(0, 14_000).mapToObj(n -> "text " + n).toList();
        send(texts.stream(), "in");
        Child first = startBound("relay", Map.of());
        eventually(() -> !tail("out").isEmpty());
        Child scaler = app(Child.java(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage),
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "scaler",
                "--keda",
                "--port",
                "0"));
        String pages = scaler.awaitLine("The console is at (.*)").group(1);
        eventually(() -> Pattern.compile("backlog_events\\{.*function=\"relay\"} [1-9]")
                .matcher(given().get(pages + "metrics").asString())
                .find());

        startBound("relay", Map.of()).awaitLine("relay runs on 2 of 4");
        first.terminate();
        assertThat(tail("out")).as("both moves were under load").hasSizeLessThan(texts.size());

        awaitNoBacklog();
        assertThat(tail("out")).containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void nothingIsMissingFromKafkaThoughItsBrokerRestartsMidway() throws IOException {
        startHub("notes:4");
        KafkaBroker broker = owned(new KafkaBroker(folder));
        // Short, so that sends do fail during the outage.
        Child app = startBound(
                "to-kafka",
                Map.of(
                        "KAFKA_BOOTSTRAP_SERVERS", broker.address,
                        "KAFKA_DELIVERY_TIMEOUT_MS", "3000",
                        "KAFKA_REQUEST_TIMEOUT_MS", "2000",
                        "KAFKA_MAX_BLOCK_MS", "2000"));
        sendNotes(0, 1000);
        awaitNoBacklog();

        broker.close();
        sendNotes(1000, 2000);
        app.awaitLine("Unable to write to Kafka");
        assertThat(status().path("backlog").asLong()).isEqualTo(1000);
        broker.start();
        awaitNoBacklog();

        assertHasEachNoteUnderItsKey(Map.of("bootstrap.servers", broker.address), 2000);
    }

    @Test
    void aChannelOutputWritesToTheLocalHubsKafkaEndpoint() throws IOException {
        startHubFrom("{\"kafkaPort\": 0, \"hubs\": [{\"name\": \"notes\"}, {\"name\": \"topic\"}]}");
        Map<String, String> kafka = KafkaLogin.settings(kafkaPort(), connection);
        sendNotes(0, 1000);

        startBound(
                "to-kafka",
                kafka.entrySet().stream()
                        .collect(Collectors.toMap(
                                setting -> Settings.variable("kafka." + setting.getKey()), Map.Entry::getValue)));

        awaitNoBacklog();
        assertHasEachNoteUnderItsKey(kafka, 1000);
        assertThat(tail("topic")).hasSize(1000);
    }

    private void sendNotes(int from, int to) {
        send(IntStream.range(from, to).mapToObj(MessagingTest::note), "notes", "--key-field", "key");
    }

    private static String note(int number) {
        return "{\"key\":\"k-%d\",\"number\":%d}".formatted(number % 20, number);
    }

    private static void assertHasEachNoteUnderItsKey(Map<String, String> settings, int count) {
        Set<String> found = new HashSet<>();
        try (var consumer = new KafkaConsumer<>(
                new HashMap<String, Object>(settings), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> all = IntStream.range(0, 4)
                    .mapToObj(index -> new TopicPartition("topic", index))
                    .toList();
            consumer.assign(all);
            consumer.seekToBeginning(all);
            Map<TopicPartition, Long> ends = consumer.endOffsets(all);
            eventually(() -> {
                consumer.poll(Duration.ofMillis(200)).forEach(record -> found.add(record.key() + " " + record.value()));
                return all.stream().allMatch(partition -> consumer.position(partition) >= ends.get(partition));
            });
        }
        assertThat(found)
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(n -> "k-" + n % 20 + " " + note(n))
                        .collect(Collectors.toSet()));
    }
}
