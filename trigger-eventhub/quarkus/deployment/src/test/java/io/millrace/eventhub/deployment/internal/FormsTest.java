package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Invocation;
import io.millrace.api.Ordering;
import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import io.millrace.api.PartitionAssigned;
import io.quarkus.test.QuarkusUnitTest;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FormsTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(
                    Forms.class, Unscoped.class, PerCall.class, Committed.class, Committer.class, Sum.class)
            .overrideConfigKey("millrace.functions.batch.batch.max-size", "3")
            .overrideConfigKey("millrace.functions.batch.batch.max-wait", "1h")
            .overrideConfigKey("millrace.functions.split.retry.delay", "1ms")
            .overrideConfigKey("millrace.functions.committed.retry.delay", "1ms")
            .overrideConfigKey("millrace.functions.slow.retry.delay", "1ms")
            .overrideConfigKey("millrace.functions.slow.timeout", "100ms")
            .overrideConfigKey("millrace.functions.by-body-key.max-concurrency", "2")
            .overrideConfigKey("millrace.functions.off.enabled", "false")
            .overrideConfigKey("configured.hub", "configured");

    record Sum(int total) {}

    @ApplicationScoped
    static class Forms {
        static final List<Event<String>> SEEN = new CopyOnWriteArrayList<>();
        static final List<String> ASSIGNED = new CopyOnWriteArrayList<>();
        static final CountDownLatch OTHER_KEY_RAN = new CountDownLatch(1);

        @Inject
        PerCall perCall;

        void assigned(@Observes PartitionAssigned event) {
            ASSIGNED.add(event.function() + "/" + event.partition());
        }

        @EventHubTrigger("metadata")
        @EventHubOutput("metadata-out")
        String withMetadata(Invocation invocation, Event<String> event) {
            SEEN.add(event);
            return invocation.functionName() + " " + invocation.attempt() + " " + invocation.backlog() + " "
                    + perCall.count() + " " + Thread.currentThread().isVirtual();
        }

        @EventHubTrigger("batch")
        @EventHubOutput("batch-out")
        Uni<Sum> batch(List<Integer> numbers) {
            return Uni.createFrom()
                    .item(new Sum(numbers.stream().mapToInt(Integer::intValue).sum()))
                    .onItem()
                    .delayIt()
                    .by(Duration.ofMillis(1));
        }

        @EventHubTrigger("many")
        @EventHubOutput("many-out")
        CompletionStage<List<OutputEvent<byte[]>>> many(List<Event<byte[]>> events) {
            return CompletableFuture.supplyAsync(() -> events.stream()
                    .map(event ->
                            OutputEvent.of(event.body()).withKey("own").withProperty("from", event.sequenceNumber()))
                    .toList());
        }

        @EventHubTrigger("split")
        void split(
                int number,
                Invocation invocation,
                @EventHubOutput("even") Output<Integer> even,
                @EventHubOutput(value = "odd", connection = "other-one") Output<Integer> odd) {
            (number % 2 == 0 ? even : odd).add(10 * number + invocation.attempt());
            if (number == 2 && invocation.attempt() < 3) {
                throw new IllegalStateException("Not yet");
            }
        }

        @Committed
        @EventHubTrigger("committed")
        @EventHubOutput("committed-out")
        String committed(String text, Invocation invocation) {
            return text + invocation.attempt();
        }

        @EventHubTrigger("slow")
        @EventHubOutput("slow-out")
        String slow(String text, Invocation invocation) throws InterruptedException {
            if (invocation.attempt() == 1) {
                new CountDownLatch(1).await();
            }
            return text;
        }

        @EventHubTrigger(value = "keyed", ordering = Ordering.KEY, key = "body:/car/id")
        @EventHubOutput("keyed-out")
        int byBodyKey(JsonNode trip) throws InterruptedException {
            if (trip.get("n").asInt() == 1) {
                OTHER_KEY_RAN.await();
            }
            return trip.get("n").asInt();
        }

        @EventHubTrigger(value = "batch", name = "off")
        void wouldShareAGroup(String text) {}
    }

    static class Unscoped {
        @EventHubTrigger(value = "${configured.hub:unused}", consumerGroup = "${unset:$Default}")
        @EventHubOutput("${unset:configured-out}")
        Optional<String> filter(String text) {
            return Optional.of(text).filter(kept -> !kept.equals("drop"));
        }
    }

    @RequestScoped
    static class PerCall {
        private int count;

        int count() {
            return ++count;
        }
    }

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    @interface Committed {}

    /** Fails its first commit, after the function has returned. */
    @Committed
    @Interceptor
    @Priority(1)
    static class Committer {
        private boolean failed;

        @AroundInvoke
        Object commit(InvocationContext context) throws Exception {
            Object result = context.proceed();
            if (!failed) {
                failed = true;
                throw new IllegalStateException("The commit failed");
            }
            return result;
        }
    }

    @Inject
    Hubs hubs;

    @Test
    void aCallHasItsMetadataARequestContextAndAVirtualThread() {
        byte[] event = EventEncoder.event("k", "hello".getBytes(UTF_8), "text/plain", Map.of("p", 7));

        hubs.sendEncoded("metadata", "k", List.of(event, event));

        assertThat(hubs.awaitBodies("metadata-out", 2))
                .containsExactly("k: with-metadata 1 1 1 true", "k: with-metadata 1 0 1 true");
        Event<String> second = Forms.SEEN.get(1);
        assertThat(List.of(
                        second.body(),
                        second.partition(),
                        second.sequenceNumber(),
                        second.partitionKey().orElseThrow(),
                        second.contentType().orElseThrow(),
                        second.properties()))
                .isEqualTo(List.of("hello", "0", 1L, "k", "text/plain", Map.of("p", 7)));
        assertThat(second.id())
                .isEqualTo("metadata/0/1/" + second.enqueuedTime().toEpochMilli());
        assertThat(second.systemProperties()).containsEntry("x-opt-offset", second.offset());
        assertThat(Forms.ASSIGNED).contains("with-metadata/0").doesNotContain("off/0");
    }

    @Test
    void aBatchsOutputInheritsAKeyOnlyIfAllItsEventsShareIt() {
        hubs.send("batch", "a", "1", "2", "3", "4");
        hubs.send("batch", "b", "5", "6");

        assertThat(hubs.awaitBodies("batch-out", 2)).containsExactlyInAnyOrder("a: {\"total\":6}", ": {\"total\":15}");
    }

    @Test
    void aListOfOutputEventsSetsKeysAndProperties() {
        hubs.send("many", "k", "x", "y");

        assertThat(hubs.awaitBodies("many-out", 2)).containsExactly("own: x", "own: y");
        assertThat(hubs.awaitEvents("many-out", 2).get(1).properties()).isEqualTo(Map.of("from", 1L));
    }

    @Test
    void outputParametersAreWrittenOnlyByTheAttemptThatSucceeds() {
        hubs.send("split", "k", "1", "2", "3", "4");

        assertThat(hubs.awaitBodies("even", 2)).containsExactly("k: 23", "k: 41");
        assertThat(hubs.awaitBodies("odd", 2)).containsExactly("k: 11", "k: 31");
    }

    @Test
    void anInterceptorFinishesBeforeAnyOutputIsWritten() {
        hubs.send("committed", "k", "a", "b");

        assertThat(hubs.awaitBodies("committed-out", 2)).containsExactly("k: a2", "k: b1");
    }

    @Test
    void aCallPastItsTimeoutIsInterruptedAndTriedAgain() {
        hubs.send("slow", "k", "done");

        assertThat(hubs.awaitBodies("slow-out", 1)).containsExactly("k: done");
    }

    @Test
    void aKeyFromTheBodyLetsOtherKeysPassABlockedOne() {
        hubs.send(
                "keyed",
                "k",
                "{\"n\":1,\"car\":{\"id\":7}}",
                "{\"car\":{\"id\":7},\"n\":2}",
                "{\"n\":3,\"car\":{\"id\":8}}",
                "{\"n\":4}");
        assertThat(hubs.awaitBodies("keyed-out", 2)).containsExactly("k: 3", "k: 4");

        Forms.OTHER_KEY_RAN.countDown();

        assertThat(hubs.awaitBodies("keyed-out", 4)).endsWith("k: 1", "k: 2");
    }

    @Test
    void hubNamesComeFromSettingsAndAClassNeedsNoScope() {
        hubs.send("configured", null, "drop", "keep");

        assertThat(hubs.awaitBodies("configured-out", 1)).containsExactly(": keep");
    }
}
