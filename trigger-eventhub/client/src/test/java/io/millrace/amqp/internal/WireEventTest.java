package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.apache.qpid.proton.message.Message;
import org.junit.jupiter.api.Test;

/** Our codec against proton-j's. */
class WireEventTest {
    @Test
    void aLargeSequenceNumberAndAnOpaqueOffsetAreKeptExactly() {
        WireEvent event = encodedByProton(
                new Header(),
                new MessageAnnotations(Map.of(
                        Symbol.valueOf(Wire.SEQUENCE_NUMBER),
                        9007199254740993L,
                        Symbol.valueOf(Wire.OFFSET),
                        "3:17:2048",
                        Symbol.valueOf(Wire.ENQUEUED_TIME),
                        Date.from(Instant.ofEpochMilli(1234)),
                        Symbol.valueOf(Wire.PARTITION_KEY),
                        "é")));

        assertThat(event.sequenceNumber()).isEqualTo(9007199254740993L);
        assertThat(event.offset()).isEqualTo("3:17:2048");
        assertThat(event.enqueuedTime()).isEqualTo(Instant.ofEpochMilli(1234));
        assertThat(event.partitionKey()).contains("é");
    }

    @Test
    void everyFormOfBodyIsDeliveredOrNamed() {
        assertThat(encodedByProton(new Header()).body()).isEmpty();
        assertThat(encodedByProton(data("")).body()).isEmpty();
        assertThat(new WireEvent(new byte[] {0, 0x53, 0x75, 0x40}).body())
                .as("JavaScript's null body")
                .isEmpty();
        assertThat(encodedByProton(data("he"), data("llo")).body())
                .asString(UTF_8)
                .isEqualTo("hello");
        assertThat(encodedByProton(new AmqpValue("hé")).body()).asString(UTF_8).isEqualTo("hé");
        assertThat(encodedByProton(new AmqpValue(new Binary(new byte[] {0, -1})))
                        .body())
                .containsExactly(0, -1);
        assertThatThrownBy(encodedByProton(new AmqpValue(Map.of("a", 1)))::body).hasMessageContaining("AMQP map");
        assertThatThrownBy(encodedByProton(new AmqpSequence(List.of(1)))::body).hasMessageContaining("sequence");
    }

    @Test
    void propertiesFromKafkaAndDotNetArePlainJavaValues() {
        UUID id = new UUID(1, 2);
        Map<String, Object> sent = new HashMap<>(Map.of(
                "kafka",
                new Binary(new byte[] {1, 2}),
                "span",
                new UnknownDescribedType(Symbol.valueOf("com.microsoft:timespan"), 15_000_000L),
                "uri",
                new UnknownDescribedType(Symbol.valueOf("com.microsoft:uri"), "urn:a"),
                "when",
                new UnknownDescribedType(Symbol.valueOf("com.microsoft:datetime-offset"), 621_355_968_010_000_000L),
                "uint",
                UnsignedInteger.MAX_VALUE,
                "ulong",
                UnsignedLong.valueOf("18446744073709551615"),
                "id",
                id,
                "char",
                'é',
                "array",
                new String[] {"a", "b"},
                "small",
                -3));
        sent.put("none", null);

        Map<String, Object> read =
                encodedByProton(new ApplicationProperties(sent)).properties();

        assertThat((byte[]) read.get("kafka")).containsExactly(1, 2);
        assertThat(read)
                .containsEntry("none", null)
                .containsAllEntriesOf(Map.of(
                        "span",
                        Duration.ofMillis(1500),
                        "uri",
                        URI.create("urn:a"),
                        "when",
                        Instant.ofEpochSecond(1),
                        "uint",
                        4294967295L,
                        "ulong",
                        new BigInteger("18446744073709551615"),
                        "id",
                        id,
                        "char",
                        "é",
                        "array",
                        List.of("a", "b"),
                        "small",
                        -3));
    }

    @Test
    void protonReadsWhatWeWrite() {
        Map<String, Object> properties = Map.of(
                "text", "x".repeat(300), "int", 7, "long", 1L << 40, "double", 0.5, "flag", true, "id", new UUID(3, 4));
        byte[] sent = EventEncoder.event("key", new byte[] {0, -1, -128}, "application/json", properties);

        Message message = Transfers.decode(EventEncoder.stamped(new WireEvent(sent), "key", 5, 99, Instant.EPOCH));

        assertThat(message.getContentType()).isEqualTo("application/json");
        assertThat(message.getApplicationProperties().getValue()).isEqualTo(properties);
        assertThat(((Data) message.getBody()).getValue()).isEqualTo(new Binary(new byte[] {0, -1, -128}));
        assertThat(message.getMessageAnnotations().getValue())
                .hasSize(4)
                .containsEntry(Symbol.valueOf(Wire.OFFSET), "99")
                .containsEntry(Symbol.valueOf(Wire.SEQUENCE_NUMBER), 5L);
    }

    @Test
    void deepNestingIsRefusedRatherThanOverflowingTheStack() {
        byte[] nested = new byte[200_000];
        nested[1] = 0x53;
        nested[2] = 0x77;

        assertThatThrownBy(() -> new WireEvent(nested).validate())
                .isInstanceOf(MalformedEventException.class)
                .hasMessageContaining("limit of 32");
    }

    @Test
    void smallArraysCannotEachClaimAsManyElementsAsTheEventHasBytes() {
        int arrays = 1000;
        ByteBuffer event = ByteBuffer.allocate(12 + 10 * arrays);
        event.put(new byte[] {0, 0x53, 0x77, (byte) 0xD0}).putInt(10 * arrays).putInt(arrays);
        IntStream.range(0, arrays)
                .forEach(unused ->
                        event.put((byte) 0xF0).putInt(10_000).putInt(10_000).put((byte) 0x40));

        assertThatThrownBy(() -> new WireEvent(event.array()).validate())
                .hasMessageContaining("more elements than bytes");
    }

    @Test
    void aDeliveredEventKeepsWhereItsPartitionEndedButNotTheAnnotationsThatSaidSo() {
        byte[] event = EventEncoder.stamped(
                new WireEvent(EventEncoder.event(null, new byte[9], null, Map.of())), "k", 1, 2, Instant.EPOCH);
        byte[] metrics = EventEncoder.runtimeMetrics(new PartitionProperties(0, 77, "9", Instant.EPOCH), Instant.EPOCH);
        ByteBuffer frame = ByteBuffer.allocate(1000).position(5).put(metrics).put(event);

        WireEvent delivered = WireEvent.delivered(frame.array(), 5, frame.position());

        assertThat(delivered.bytes()).isEqualTo(event);
        assertThat(delivered.lastInPartition()).isEqualTo(77);
        assertThat(WireEvent.delivered(event, 0, event.length).lastInPartition())
                .isEqualTo(1);
    }

    @Test
    void damagedBytesGiveOnlyOurOwnException() {
        long seed = Long.getLong("seed", 1);
        System.out.println("Seed: " + seed);
        Random random = new Random(seed);
        byte[] sound = EventEncoder.stamped(
                new WireEvent(EventEncoder.event("k", new byte[9], "a/b", Map.of("p", Duration.ZERO))),
                "k",
                1,
                2,
                Instant.EPOCH);
        int refused = 0;
        for (int round = 0; round < 50_000; round++) {
            byte[] damaged = Arrays.copyOf(sound, sound.length - random.nextInt(3));
            IntStream.range(0, 3).forEach(unused -> damaged[random.nextInt(damaged.length)] = (byte) random.nextInt());
            try {
                WireEvent event = new WireEvent(damaged);
                event.validate();
                assertThat(List.of(event.body(), event.properties(), event.systemProperties(), event.enqueuedTime()))
                        .doesNotContainNull();
            } catch (MalformedEventException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 49_999);
    }

    private static Data data(String text) {
        return new Data(new Binary(text.getBytes(UTF_8)));
    }

    private static WireEvent encodedByProton(Object... sections) {
        DecoderImpl decoder = new DecoderImpl();
        EncoderImpl encoder = new EncoderImpl(decoder);
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        ByteBuffer buffer = ByteBuffer.allocate(4096);
        encoder.setByteBuffer(buffer);
        List.of(sections).forEach(encoder::writeObject);
        return new WireEvent(Arrays.copyOf(buffer.array(), buffer.position()));
    }

    @Test
    void propertiesThatWereReadCanBeSentAgain() {
        Map<String, Object> sent = new HashMap<>(
                Map.of("max", new BigInteger("18446744073709551615"), "list", List.of(1, "a"), "map", Map.of("k", 2L)));
        sent.put("nothing", null);
        assertThat(new WireEvent(EventEncoder.event(null, new byte[0], null, sent)).properties())
                .isEqualTo(sent);
    }
}
