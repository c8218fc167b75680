package io.millrace.messaging.deployment.internal;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;

import io.millrace.api.ChannelOutput;
import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.QuarkusUnitTest;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectorTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Flows.class, Note.class))
            .overrideConfigKey("quarkus.http.test-port", "0")
            .overrideConfigKey("millrace-local-hub.partitions", "1")
            .overrideConfigKey("mp.messaging.incoming.notes.hub", "typed")
            .overrideConfigKey("mp.messaging.incoming.notes.consumer-group", "channels");

    record Note(int number) {}

    @Singleton
    static class Flows {
        final List<Integer> offered = new CopyOnWriteArrayList<>();

        @Inject
        @Channel("manual")
        Multi<Message<String>> manual;

        @Incoming("notes")
        @Outgoing("doubled")
        Object twice(Note note) {
            if (note.number() < 0) {
                throw new IllegalArgumentException("Negative");
            }
            return note.number() == 0 ? new byte[2 << 20] : new Note(2 * note.number());
        }

        @EventHubTrigger("numbers")
        @ChannelOutput("inner")
        Note toChannel(String text) {
            return new Note(Integer.parseInt(text));
        }

        @Incoming("inner")
        CompletionStage<Void> refuseTwice(Message<Note> message) {
            offered.add(message.getPayload().number());
            return offered.size() <= 2 ? message.nack(new IllegalStateException("Not yet")) : message.ack();
        }
    }

    @Inject
    TestHub hub;

    @Inject
    Flows flows;

    @BeforeEach
    void reset() {
        hub.reset();
    }

    @Test
    void payloadsConvertInOrderAndWhatFailsBecomesADeadLetterWithoutEndingTheStream() {
        hub.send("typed", "not JSON");
        hub.send("typed", new Note(-1));
        IntStream.rangeClosed(1, 500).forEach(number -> hub.send("typed", "key", new Note(number)));
        hub.awaitHandled();
        hub.send("typed", new Note(0));

        assertThat(hub.outputs("doubled", Note.class))
                .isEqualTo(IntStream.rangeClosed(1, 500)
                        .mapToObj(number -> new Note(2 * number))
                        .toList());
        assertThat(hub.deadLetters("notes"))
                .extracting(FailedEvent::error)
                .satisfiesExactly(
                        error -> assertThat(error).contains("not JSON"),
                        error -> assertThat(error).contains("Negative"),
                        error -> assertThat(error).contains("over the limit"));
        get("/q/health/ready").then().statusCode(200).body(containsString("\"notes\": \"[OK]"));
    }

    @Test
    void onlyWhatIsAskedForIsSentAndTheMarkWaitsForEveryAcknowledgement() {
        AssertSubscriber<Message<String>> subscriber =
                flows.manual.subscribe().withSubscriber(AssertSubscriber.create(2));
        Stream.of("\"a\"", "é", "c").forEach(text -> hub.send("manual", text));

        List<Message<String>> messages = subscriber.awaitItems(2).getItems();
        messages.get(1).ack();
        assertThatThrownBy(() -> hub.awaitHandled(Duration.ofMillis(300)))
                .hasMessageContaining("manual has not caught up");
        assertThat(messages).extracting(Message::getPayload).containsExactly("\"a\"", "é");
        assertThat(messages.get(1).getMetadata(Event.class).orElseThrow().sequenceNumber())
                .isOne();

        subscriber.awaitNextItem().getItems().forEach(Message::ack);
        hub.awaitHandled();

        subscriber.cancel();
        hub.send("manual", "unwanted");
        await().untilAsserted(() -> get("/q/health/well").then().statusCode(503));
        assertThatThrownBy(() -> hub.awaitHandled(Duration.ZERO)).hasMessageContaining("failed or was cancelled");
    }

    @Test
    void aFunctionsOutputIsSentUntilItsChannelAcknowledgesIt() {
        hub.send("numbers", "7");

        assertThat(hub.deadLetters("to-channel")).isEmpty();
        assertThat(flows.offered).containsExactly(7, 7, 7);
    }
}
