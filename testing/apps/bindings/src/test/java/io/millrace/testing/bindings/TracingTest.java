package io.millrace.testing.bindings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TracingTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String PARENT = "00-" + TRACE + "-00f067aa0ba902b7-01";

    static class Exporter {
        @Produces
        @Singleton
        InMemorySpanExporter spans() {
            return InMemorySpanExporter.create();
        }
    }

    @Inject
    TestHub hub;

    @Inject
    InMemorySpanExporter spans;

    @BeforeEach
    void forget() {
        spans.reset();
    }

    @Test
    void aSendersTraceGoesThroughTheCallIntoItsOutput() {
        hub.send("traced", OutputEvent.of("7").withProperty("Diagnostic-Id", PARENT.getBytes(UTF_8)));

        Event<String> output = hub.events("spans", String.class).getFirst();

        SpanData span = awaitSpans("process traced", 1).getFirst();

        assertThat(span.getKind()).isEqualTo(SpanKind.CONSUMER);
        assertThat(span.getParentSpanId()).isEqualTo("00f067aa0ba902b7");
        assertThat(span.getAttributes().get(AttributeKey.stringKey("messaging.consumer.group.name")))
                .isEqualTo("$Default");
        String continued = "00-" + TRACE + "-" + span.getSpanId() + "-01";
        assertThat(output.properties()).isEqualTo(Map.of("traceparent", continued, "Diagnostic-Id", continued));
        assertThat(output.body()).as("the log context").matches("trace \\d+ 7");
    }

    @Test
    void aFailedCallsSpanSaysSoAndARubbishParentIsIgnored() {
        hub.send("traced", OutputEvent.of("seven").withProperty("traceparent", "rubbish"));

        assertThat(hub.deadLetters("trace")).extracting(FailedEvent::failures).containsExactly(5);
        assertThat(awaitSpans("process traced", 5)).hasSize(5).allSatisfy(span -> {
            assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
            assertThat(span.getParentSpanContext().isValid()).isFalse();
        });
    }

    @Test
    void aTraceAndAKeyGoThroughChannelsToo() {
        hub.send("in", OutputEvent.of("text").withKey("key").withProperty("traceparent", PARENT));

        Event<String> relayed = hub.events("out", String.class).getFirst();

        assertThat(relayed.partitionKey()).contains("key");
        assertThat(relayed.properties().get("traceparent"))
                .asString()
                .contains(TRACE)
                .isNotEqualTo(PARENT);
    }

    private List<SpanData> awaitSpans(String name, int count) {
        return await().until(
                        () -> spans.getFinishedSpanItems().stream()
                                .filter(span -> span.getName().equals(name))
                                .toList(),
                        found -> found.size() >= count);
    }
}
