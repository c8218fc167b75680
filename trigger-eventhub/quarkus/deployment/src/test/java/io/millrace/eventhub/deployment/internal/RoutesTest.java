package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.OutputEvent;
import io.millrace.api.Sender;
import io.millrace.functions.internal.app.AppHost;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RoutesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(Vehicles.class, Logs.class, Entry.class, Resource.class)
            .overrideConfigKey("millrace.functions.stale.max-age", "1ms")
            .overrideConfigKey("millrace.functions.stale.rate-limit", "1000");

    record Entry(BigDecimal value) {}

    static class Vehicles {
        @EventHubTrigger(value = "vehicles", when = "property:type=fix")
        @EventHubOutput("routed")
        String fix(String body) {
            return "fix " + body;
        }

        @EventHubTrigger(value = "vehicles", when = "property:type=7")
        @EventHubOutput("routed")
        String door(int body) {
            return "door " + body;
        }

        @EventHubTrigger(value = "vehicles", when = "body:/kind=fuel")
        @EventHubOutput("routed")
        String fuel(JsonNode body) {
            return "fuel " + body.path("litres");
        }
    }

    static class Logs {
        static final List<String> STALE = new CopyOnWriteArrayList<>();

        @EventHubTrigger(value = "logs", split = "/records")
        @EventHubOutput("entries")
        String logs(Entry entry) {
            return entry.value().toString();
        }

        @EventHubTrigger(value = "lines", split = "lines", when = "body:/keep=true")
        @EventHubOutput("kept")
        int lines(List<JsonNode> kept) {
            return kept.size();
        }

        @EventHubTrigger("compacted")
        @EventHubOutput("latest")
        OutputEvent<String> compacted(Optional<Entry> entry) {
            return OutputEvent.of(entry.map(Entry::toString).orElse("gone")).withContentType("text/plain");
        }

        @EventHubTrigger("stale")
        void stale(String body) throws InterruptedException {
            STALE.add(body);
            // Long enough for those behind it to grow too old.
            new CountDownLatch(1).await(5, TimeUnit.MILLISECONDS);
        }
    }

    @Singleton
    static class Resource {
        final Sender<Entry> byConstructor;

        @Inject
        @EventHubOutput("${sent.hub:sent}")
        Sender<String> byField;

        Resource(@EventHubOutput("sent") Sender<Entry> byConstructor) {
            this.byConstructor = byConstructor;
        }
    }

    @Inject
    Hubs hubs;

    @Inject
    Resource resource;

    @Inject
    AppHost host;

    @Test
    void threeTypesGoToThreeMethodsInTheirOrderAndOthersAreCounted() {
        hubs.sendEncoded(
                "vehicles",
                "k",
                List.of(
                        typed("a", "fix"),
                        typed("1", 7),
                        typed("x", "other"),
                        typed("{\"Kind\":\"fuel\",\"litres\":9}", ""),
                        typed("b", "fix".getBytes(UTF_8))));

        assertThat(hubs.awaitBodies("routed", 4)).containsExactly("k: fix a", "k: door 1", "k: fuel 9", "k: fix b");
        assertThat(passed("vehicles")).isOne();
    }

    @Test
    void aBadElementIsALetterAloneAndSoIsAnEventWithoutElements() {
        hubs.send(
                "logs",
                "k",
                "{\"records\":[{\"value\":0.10000000000000000001},{\"value\":\"bad\"},{\"value\":3}]}",
                "{\"records\":[]}",
                "{\"other\":[]}",
                "{\"records\":[{\"value\":8}]}{}",
                "{\"records\":[{\"value\":9},",
                "\uFEFF{\"Records\":[{\"value\":4.50}]}");

        assertThat(hubs.awaitBodies("entries", 3)).containsExactly("k: 0.10000000000000000001", "k: 3", "k: 4.50");
        assertThat(hubs.awaitDeadLetters("logs", 4))
                .extracting(letter -> letter.sequenceNumber() + " " + letter.part())
                .containsExactly("0 element-000001", "2 null", "3 null", "4 null");
        assertThat(hubs.deadLetters("logs", "no array at '/records'")).hasSize(1);
    }

    @Test
    void anEventMayHaveMoreElementsThanALaneReadsAhead() {
        hubs.send("lines", "k", "{\"keep\":true}\r\n\r\n{}\n".repeat(30_000));

        await().atMost(Hubs.PATIENCE)
                .until(() -> hubs.awaitBodies("kept", 1).stream()
                                .mapToInt(size -> Integer.parseInt(size.substring(3)))
                                .sum()
                        == 30_000);
        assertThat(passed("lines")).isEqualTo(30_000);
    }

    @Test
    void aTombstoneIsEmptyAndAnOutputHasItsContentType() {
        hubs.send("compacted", "k", "{\"value\":1}", "");

        assertThat(hubs.awaitBodies("latest", 2)).containsExactly("k: Entry[value=1]", "k: gone");
        assertThat(hubs.awaitEvents("latest", 2).getFirst().contentType()).hasValue("text/plain");
    }

    @Test
    void eventsThatHaveGrownTooOldArePassedOver() {
        hubs.send("stale", "k", "a", "b", "c");

        await().atMost(Hubs.PATIENCE).until(() -> passed("stale") + Logs.STALE.size() == 3);
        assertThat(Logs.STALE).hasSizeLessThan(2);
    }

    @Test
    void anyBeanCanSend() {
        resource.byField.send("text");
        resource.byConstructor
                .sendAsync(OutputEvent.of(new Entry(BigDecimal.TEN)).withKey("k"))
                .toCompletableFuture()
                .join();

        assertThat(hubs.awaitBodies("sent", 2)).containsExactly(": text", "k: {\"value\":10}");
        assertThatThrownBy(() -> resource.byField.send("x".repeat(2 << 20))).hasMessageContaining("1048576");
    }

    private long passed(String function) {
        return host.health().orElseThrow().join().partitions().getOrDefault(function, List.of()).stream()
                .mapToLong(held -> held.figures().passed())
                .sum();
    }

    private static byte[] typed(String body, Object type) {
        return EventEncoder.event("k", body.getBytes(UTF_8), null, Map.of("type", type));
    }
}
