package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.core.amqp.exception.AmqpException;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventDataBatch;
import com.azure.messaging.eventhubs.EventHubClientBuilder;
import com.azure.messaging.eventhubs.EventHubProducerClient;
import com.azure.messaging.eventhubs.models.CreateBatchOptions;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.PartitionEvent;
import com.azure.messaging.eventhubs.models.ReceiveOptions;
import com.azure.messaging.eventhubs.models.SendOptions;
import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** Microsoft's own clients, unchanged, so that our client and our hub cannot agree on a mistake. */
class MicrosoftClientsTest extends Deployment {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private int groups;

    @Test
    void theJavaSdkSendsAndReadsFromEveryKindOfPosition() {
        startHub("java:4");
        EventHubProducerClient producer = owned(builder("java").buildProducerClient());
        assertThat(producer.getEventHubProperties().getPartitionIds()).containsExactly("0", "1", "2", "3");
        assertThat(producer.getPartitionProperties("1").isEmpty()).isTrue();

        EventDataBatch batch = producer.createBatch(new CreateBatchOptions().setPartitionKey("user-1"));
        Stream.of("a", "b", "c").map(MicrosoftClientsTest::event).forEach(batch::tryAdd);
        producer.send(batch);
        List<EventData> all = first(3, read("java", EventPosition.earliest()));

        assertThat(batch.getMaxSizeInBytes()).isEqualTo(1 << 20);
        assertThat(all).extracting(EventData::getBodyAsString).containsExactly("a", "b", "c");
        assertThat(all.get(2).getPartitionKey()).isEqualTo("user-1");
        assertThat(all.get(2).getProperties()).isEqualTo(event("c").getProperties());
        assertThat(all.get(2).getMessageId()).isEqualTo("id-c");
        assertThat(firstBody(EventPosition.fromOffsetString(all.getFirst().getOffsetString())))
                .isEqualTo("b");
        assertThat(firstBody(EventPosition.fromSequenceNumber(1))).isEqualTo("c");
        assertThat(firstBody(EventPosition.fromSequenceNumber(1, true))).isEqualTo("b");

        CompletableFuture<EventData> latest =
                read("java", EventPosition.latest()).next().toFuture();
        eventually(() -> {
            producer.send(List.of(event("later")), new SendOptions().setPartitionId("1"));
            return latest.isDone();
        });
        assertThat(latest.join().getBodyAsString()).isEqualTo("later");
        assertThat(firstBody(EventPosition.fromEnqueuedTime(all.get(2).getEnqueuedTime())))
                .isEqualTo("later");
        assertThat(producer.getPartitionProperties("1").getLastEnqueuedSequenceNumber())
                .isGreaterThanOrEqualTo(3);
    }

    @Test
    void theJavaSdkSeesAStolenLinkAndAWrongKeyForWhatTheyAre() {
        startHub("java:4");
        send(Stream.of("a"), "java", "--partition", "1");
        Supplier<Flux<PartitionEvent>> owner =
                () -> owned(builder("java").consumerGroup("$Default").buildAsyncConsumerClient())
                        .receiveFromPartition(
                                "1",
                                EventPosition.earliest(),
                                new ReceiveOptions().setOwnerLevel(0L).setTrackLastEnqueuedEventProperties(true));
        CompletableFuture<PartitionEvent> reading = new CompletableFuture<>();
        CompletableFuture<?> victim =
                owner.get().doOnNext(reading::complete).last().toFuture();
        assertThat(reading.join().getLastEnqueuedEventProperties().getSequenceNumber())
                .isZero();

        assertThat(owner.get().blockFirst(PATIENCE).getData().getBodyAsString()).isEqualTo("a");

        assertThatThrownBy(victim::join)
                .cause()
                .isInstanceOfSatisfying(
                        AmqpException.class,
                        stolen -> assertThat(stolen.getErrorCondition()).isEqualTo(AmqpErrorCondition.LINK_STOLEN));
        connection = connection.replace("SAS_KEY_VALUE", "wrong");
        assertThatThrownBy(() -> owned(builder("java").buildProducerClient()).send(List.of(event("refused"))))
                .hasMessageContaining("invalid signature");
    }

    @Test
    void ourFunctionReadsWhatTheJavaSdkSendsAndItReadsOurs() throws IOException {
        startHub("readings:4", "alerts:4");
        startThermostat();
        String hot = "{\"sensor\":\"from-java\",\"at\":\"2026-01-01T00:00:00Z\",\"value\":91.0}";

        owned(builder("readings").buildProducerClient())
                .send(
                        List.of(event(hot), event(hot.replace("91", "5")), event(hot)),
                        new SendOptions().setPartitionKey("user-1"));
        List<EventData> alerts = first(2, read("alerts", EventPosition.earliest()));
        send(Stream.of("ours"), "alerts", "--key", "user-1", "-p", "name=é");

        assertThat(alerts)
                .extracting(EventData::getBodyAsString, EventData::getPartitionKey, EventData::getContentType)
                .containsOnly(Tuple.tuple(hot, "user-1", "application/json"));
        assertThat(first(3, read("alerts", EventPosition.earliest())).getLast().getProperties())
                .isEqualTo(Map.of("name", "é"));
        JsonNode theirs = JSON.readTree(millrace("tail", "readings", "--group", "spare", "--no-follow", "--json"));
        assertThat(theirs.get("properties")).isEqualTo(JSON.readTree("{\"number\":7,\"text\":\"é\"}"));
        assertThat(run("", "tail", "readings", "--no-follow").output()).contains("Use a spare group");
    }

    @Test
    void theJavaScriptClientFindsTheServicesContract() {
        startHub("js:4");

        runJavaScript("contract");
    }

    @Test
    void ourFunctionReadsWhatTheJavaScriptClientSendsAndItReadsOurs() {
        startHub("readings:4", "alerts:4");
        startThermostat();

        runJavaScript("thermostat");
    }

    private void runJavaScript(String scenario) {
        Child node = owned(Child.start(
                Map.of("MILLRACE_CONNECTION", connection, "NODE_PATH", Child.inProject("tools/node_modules")),
                List.of("node", "src/test/js/client.cjs", scenario)));

        assertThat(node.awaitExit()).as(node.output()).isZero();
        assertThat(node.lines()).contains("passed");
    }

    private EventHubClientBuilder builder(String hubName) {
        return new EventHubClientBuilder()
                .connectionString(connection, hubName)
                .retryOptions(new AmqpRetryOptions().setMaxRetries(0));
    }

    private Flux<EventData> read(String hubName, EventPosition position) {
        return owned(builder(hubName).consumerGroup("group" + groups++).buildAsyncConsumerClient())
                .receiveFromPartition("1", position)
                .map(PartitionEvent::getData);
    }

    private String firstBody(EventPosition position) {
        return first(1, read("java", position)).getFirst().getBodyAsString();
    }

    private static List<EventData> first(int count, Flux<EventData> events) {
        return events.take(count).collectList().block(PATIENCE);
    }

    private static EventData event(String body) {
        EventData event = new EventData(body).setMessageId("id-" + body);
        event.getProperties().putAll(Map.of("text", "é", "number", 7));
        return event;
    }
}
