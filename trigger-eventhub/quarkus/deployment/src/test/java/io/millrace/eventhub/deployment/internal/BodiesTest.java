package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Invocation;
import io.millrace.host.internal.records.DeadLetter;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BodiesTest {
    private static final String VISIT = "{\"user_id\":\"u\",\"at\":\"2024-01-19T12:50:41Z\",\"new_field\":1}";

    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(Readers.class, Visit.class, Point.class, PointDecoder.class)
            .overrideConfigKey("millrace.functions.visits.max-unpacked-size", "1K")
            .overrideConfigKey("millrace.functions.points.retry.wait-on", "java.net.ConnectException")
            .overrideConfigKey("millrace.functions.points.retry.delay", "1ms");

    record Visit(@JsonProperty("user_id") String user, Instant at) {}

    record Point(int x) {}

    /** Its schema registry is down for the first ten tries. */
    @Singleton
    static class PointDecoder implements Decoder<Point> {
        private int tries;

        @Override
        public Point decode(Event<byte[]> event) throws IOException {
            if (++tries <= 10) {
                throw new ConnectException();
            }
            return new Point(event.body()[0]);
        }
    }

    @ApplicationScoped
    static class Readers {
        @EventHubTrigger("visits")
        @EventHubOutput("visits-out")
        List<String> visits(List<Event<Visit>> visits, Invocation invocation) {
            visits.stream()
                    .filter(visit -> visit.body().user() == null)
                    .forEach(visit -> invocation.reject(visit, new IllegalArgumentException("No user")));
            return visits.stream()
                    .filter(visit -> visit.body().user() != null)
                    .map(visit -> visit.sequenceNumber() + " " + visit.body().user() + " "
                            + visit.body().at())
                    .toList();
        }

        @EventHubTrigger("text")
        @EventHubOutput("text-out")
        String text(String text) {
            return text;
        }

        @EventHubTrigger("bytes")
        @EventHubOutput("bytes-out")
        byte[] bytes(byte[] bytes) {
            return bytes;
        }

        @EventHubTrigger("points")
        @EventHubOutput("points-out")
        Point points(Point point) {
            return point;
        }

        @EventHubTrigger("sizes")
        @EventHubOutput("sizes-out")
        byte[] sizes(int size) {
            return new byte[size];
        }
    }

    @Inject
    Hubs hubs;

    @Test
    void whatCannotBeDecodedIsADeadLetterThatNamesTheCauseAndShiftsNothing() throws IOException {
        byte[] amqpMap = {0, 0x53, 0x77, (byte) 0xC1, 1, 0};

        hubs.sendEncoded(
                "visits",
                null,
                List.of(
                        event(VISIT),
                        event("\uFEFF" + VISIT),
                        event(""),
                        event("{broken"),
                        event("null"),
                        amqpMap,
                        event(VISIT + VISIT),
                        event("{}"),
                        event(gzip(" ".repeat(2000) + VISIT)),
                        event(gzip(VISIT))));

        assertThat(hubs.awaitBodies("visits-out", 3))
                .containsExactly(
                        ": 0 u 2024-01-19T12:50:41Z", ": 1 u 2024-01-19T12:50:41Z", ": 9 u 2024-01-19T12:50:41Z");
        List<String> causes = List.of(
                "body is empty",
                "Unexpected character",
                "null",
                "AMQP map",
                "several JSON values",
                "No user",
                "max-unpacked-size");
        assertThat(hubs.awaitDeadLetters("visits", 7))
                .zipSatisfy(
                        causes, (letter, cause) -> assertThat(letter.error()).contains(cause));
    }

    @Test
    void textAndBytesPassUnchanged() throws IOException {
        byte[] binary = {0, -1, -128};

        hubs.sendEncoded("text", null, List.of(event("hello"), event(binary), event("")));
        hubs.sendEncoded("bytes", null, List.of(event(binary), event(gzip("packed"))));

        assertThat(hubs.awaitBodies("text-out", 2)).containsExactly(": hello", ": ");
        assertThat(hubs.awaitDeadLetters("text", 1).getFirst().error()).contains("not UTF-8");
        assertThat(hubs.awaitEvents("bytes-out", 2))
                .extracting(WireEvent::body)
                .containsExactly(binary, gzip("packed"));
    }

    @Test
    void aDecoderBeanReadsItsTypeAndMayAskToWait() {
        hubs.sendEncoded("points", null, List.of(event(new byte[] {5})));

        assertThat(hubs.awaitBodies("points-out", 1)).containsExactly(": {\"x\":5}");
    }

    @Test
    void largeOutputsArriveAndOneOverTheLimitMakesADeadLetter() {
        hubs.send(
                "sizes",
                "k",
                Stream.concat(Collections.nCopies(10, "400000").stream(), Stream.of("2000000", "1"))
                        .toArray(String[]::new));

        assertThat(hubs.awaitEvents("sizes-out", 11))
                .extracting(event -> event.body().length)
                .containsOnly(400_000, 1)
                .endsWith(1);
        DeadLetter letter = hubs.awaitDeadLetters("sizes", 1).getFirst();
        assertThat(letter.sequenceNumber()).isEqualTo(10);
        assertThat(letter.error()).contains("limit of 1048576 bytes");
    }

    private static byte[] event(String body) {
        return event(body.getBytes(UTF_8));
    }

    private static byte[] event(byte[] body) {
        return EventEncoder.event(null, body, null, Map.of());
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
