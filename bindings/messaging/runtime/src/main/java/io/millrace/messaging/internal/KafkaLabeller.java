package io.millrace.messaging.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.OutputEvent;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import jakarta.inject.Singleton;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Makes an output's key the record's, and its properties headers. It is a bean only in an app with the Kafka connector. */
@Singleton
public class KafkaLabeller implements Labeller {
    @Override
    public Object metadata(OutputEvent<?> output) {
        RecordHeaders headers = new RecordHeaders();
        output.properties()
                .forEach((name, value) -> headers.add(
                        name,
                        value == null
                                ? null
                                : value instanceof byte[] bytes
                                        ? bytes
                                        : value.toString().getBytes(UTF_8)));
        var record = OutgoingKafkaRecordMetadata.<String>builder().withHeaders(headers);
        output.key().ifPresent(record::withKey);
        return record.build();
    }
}
