package io.millrace.source.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.Wire;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.trigger.KeyRule;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;

/** The ways in which the senders to a hub choose a key's partition. */
public enum HubKeyRule implements KeyRule {
    /** The service's own, for an event that is sent with a partition key. */
    SERVICE("service"),
    /** The buffered producers of Microsoft's SDKs. */
    BUFFERED("buffered"),
    /** Java's differs from the others for keys that are not ASCII. */
    BUFFERED_JAVA("buffered-java"),
    /** Kafka's Java client. */
    KAFKA("kafka"),
    LIBRDKAFKA("librdkafka");

    public static final List<KeyRule> ALL = List.of(values());

    private final String id;

    HubKeyRule(String id) {
        this.id = id;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public int partitionOf(String key, Incoming event, int partitions) {
        return switch (this) {
            case SERVICE -> KeyHash.partition(key, partitions);
            case BUFFERED, BUFFERED_JAVA ->
                Math.abs(KeyHash.ofBufferedProducers(key, this == BUFFERED_JAVA) % partitions);
            case KAFKA -> (KeyHash.murmur2(kafkaBytes(key, event)) & Integer.MAX_VALUE) % partitions;
            case LIBRDKAFKA -> {
                CRC32 sum = new CRC32();
                sum.update(kafkaBytes(key, event));
                yield (int) (sum.getValue() % partitions);
            }
        };
    }

    /** An event with no key of any kind was placed by its sender or by chance, and is held to the service's rule. */
    @Override
    public boolean mayHavePlaced(Incoming event) {
        boolean byKafka = event.systemProperties().containsKey(Wire.KAFKA_KEY);
        return switch (this) {
            case SERVICE -> !byKafka;
            case BUFFERED, BUFFERED_JAVA -> !byKafka && event.partitionKey().isPresent();
            case KAFKA, LIBRDKAFKA -> byKafka;
        };
    }

    /** A function sees a Kafka key that is no text as Base64. */
    private static byte[] kafkaBytes(String key, Incoming event) {
        return event.systemProperties().get(Wire.KAFKA_KEY) instanceof byte[] sent
                        && Base64.getEncoder().encodeToString(sent).equals(key)
                ? sent
                : key.getBytes(UTF_8);
    }
}
