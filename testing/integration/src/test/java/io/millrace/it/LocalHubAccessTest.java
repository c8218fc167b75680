package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubClientBuilder;
import com.azure.messaging.eventhubs.EventHubProducerClient;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.SharedKey;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.KafkaLogin;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** The same refusals on every protocol, with Microsoft's client for AMQP and Apache's for Kafka. */
class LocalHubAccessTest extends Deployment {
    private static final SharedKey SENDER = new SharedKey("sender", "sender-key");
    private static final SharedKey LISTENER = new SharedKey("listener", "listener-key");
    private static final SharedKey OF_OTHER = new SharedKey("other", "other-key");
    private static final String CONFIG = """
            {"kafkaPort": 0, "ipRules": [%s],
             "rules": [{"name": "sender", "key": "sender-key", "rights": ["Send"]}, {"name": "listener", "key": "listener-key", "rights": ["listen"]}],
             "hubs": [{"name": "orders", "partitions": 1, "consumerGroups": ["audit"]},
                      {"name": "other", "rules": [{"name": "other", "key": "other-key", "rights": ["Manage"]}]}]}""";

    private final Instant later = Instant.now().plusSeconds(600);

    @Test
    void onlyAValidTokenWithTheRightForThisHubMaySend() throws Exception {
        startHubFrom(CONFIG.formatted("{\"accept\": \"127.0.0.0/8\"}, {\"reject\": \"0.0.0.0/0\"}"));
        SasToken valid = SENDER.token("sb://localhost/orders", later);

        assertRefused(new SharedKey("sender", "wrong").token("sb://localhost/orders", later), "invalid signature");
        assertRefused(SENDER.token("sb://localhost/orders", Instant.now().minusSeconds(1)), "expired");
        assertRefused(SENDER.token("localhost/other", later), "another resource");
        assertRefused(OF_OTHER.token("sb://localhost/", later), "another resource");
        assertRefused(LISTENER.token("sb://localhost/orders", later), "lacks the right to send");
        assertRefused(LocalHub.KEY.token("sb://localhost/", later), "invalid signature");
        overAmqp(valid);
        assertThat(overHttp(SENDER.token("localhost/orders", later))).isEmpty();
        overKafka(valid);

        connection = connectionWith(LISTENER.token("sb://localhost/orders", later));
        assertThat(millrace("tail", "orders", "--group", "AUDIT", "--no-follow").lines())
                .containsExactly("amqp", "http", "kafka");
        assertThat(run("", "tail", "orders", "--group", "unlisted", "--no-follow")
                        .exitCode())
                .isOne();
        connection = connectionWith(valid);
        assertThat(run("", "tail", "orders", "--no-follow").output()).contains("lacks the right to listen");
        try (var consumer = new KafkaConsumer<>(kafka(valid), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition("orders", 0)));
            consumer.seek(new TopicPartition("orders", 0), 0);
            assertThatThrownBy(() -> consumer.poll(Duration.ofMinutes(1))).hasMessageContaining("Not authorized");
        }
    }

    @Test
    void theFirstIpRuleThatMatchesDecides() throws IOException {
        startHubFrom(CONFIG.formatted(
                "{\"accept\": \"10.0.0.0/8\"}, {\"reject\": \"127.0.0.1\"}, {\"accept\": \"0.0.0.0/0\"}"));

        assertRefused(SENDER.token("sb://localhost/orders", later), "rejected by an IP rule");
        given().port(httpPort()).get("/metrics").then().statusCode(401);
    }

    private void assertRefused(SasToken token, String reason) {
        assertThatThrownBy(() -> overAmqp(token)).hasStackTraceContaining(reason);
        assertThat(overHttp(token)).startsWith("401").contains(reason);
        assertThatThrownBy(() -> overKafka(token))
                .hasMessageMatching(
                        "(?s).*(SaslAuthenticationException.*" + reason + "|TopicAuthorizationException).*");
    }

    private void overAmqp(SasToken token) {
        try (EventHubProducerClient producer = new EventHubClientBuilder()
                .connectionString(connectionWith(token), "orders")
                .retryOptions(new AmqpRetryOptions().setMaxRetries(0).setTryTimeout(Duration.ofSeconds(20)))
                .buildProducerClient()) {
            producer.send(List.of(new EventData("amqp")));
        }
    }

    /** Empty for a success. */
    private String overHttp(SasToken token) {
        var response = given().port(httpPort())
                .header("Authorization", token.text())
                .body("http")
                .post("/orders/messages");
        return response.statusCode() == 201 ? "" : response.statusCode() + " " + response.asString();
    }

    private void overKafka(SasToken token) throws Exception {
        try (var producer = new KafkaProducer<>(kafka(token), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("orders", "kafka")).get();
        }
    }

    private Map<String, Object> kafka(SasToken token) {
        return new HashMap<>(KafkaLogin.settings(kafkaPort(), connectionWith(token)));
    }

    private String connectionWith(SasToken token) {
        return connection.split(";", 2)[0] + ";SharedAccessSignature=" + token.text() + ";UseDevelopmentEmulator=true";
    }
}
