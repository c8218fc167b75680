package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubBufferedProducerClient;
import com.azure.messaging.eventhubs.EventHubBufferedProducerClientBuilder;
import com.azure.messaging.eventhubs.EventHubClientBuilder;
import com.azure.messaging.eventhubs.EventHubProducerAsyncClient;
import com.azure.messaging.eventhubs.models.SendOptions;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.millrace.testing.internal.Meter;
import io.millrace.testing.internal.Reading;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import reactor.core.publisher.Flux;

/** The peer's process for JSON in and a keyed event out, in both of the ways that the SDK offers. */
public final class SdkRelay {
    static final String SEND_FAILED = "a send failed: ";

    /** The variable with the connection for sending, if that is another. */
    static final String RESULTS = "MILLRACE_CONNECTIONS_RESULTS";

    private static final ObjectReader READER = new ObjectMapper().readerFor(Reading.class);
    private static final ObjectWriter WRITER = new ObjectMapper().writerFor(Reading.Converted.class);

    private SdkRelay() {}

    public static void main(String[] arguments) throws InterruptedException {
        int batchSize = Integer.parseInt(arguments[1]);
        Consumer<List<EventData>> relay = arguments[0].equals("buffered") ? buffered(new Meter()) : byKey(new Meter());
        SdkHost.run(SdkHost.processor()
                .prefetchCount(Math.max(2000, 2 * batchSize))
                .processEventBatch(batch -> relay.accept(batch.getEvents()), batchSize));
    }

    private static String connection() {
        return requireNonNullElseGet(System.getenv(RESULTS), SdkHost::connection);
    }

    static EventHubClientBuilder results() {
        return new EventHubClientBuilder()
                .connectionString(connection(), "results")
                .customEndpointAddress(SdkHost.endpoint(connection()));
    }

    /** Waits for its sends, so that it could checkpoint after each batch. */
    private static Consumer<List<EventData>> byKey(Meter meter) {
        EventHubProducerAsyncClient producer = results().buildAsyncProducerClient();
        return events -> {
            Flux.fromIterable(events.stream()
                            .collect(groupingBy(EventData::getPartitionKey, mapping(SdkRelay::convert, toList())))
                            .entrySet())
                    .flatMap(
                            group -> producer.send(group.getValue(), new SendOptions().setPartitionKey(group.getKey())),
                            32)
                    .blockLast();
            meter.count(events.size());
        };
    }

    /** Sends a partition's keys together. It does not wait, so a checkpoint after it could pass an unsent output. */
    private static Consumer<List<EventData>> buffered(Meter meter) {
        // The producer fails events when a partition's buffer is full, rather than making its caller wait.
        int buffer = 30_000;
        Semaphore room = new Semaphore(buffer);
        EventHubBufferedProducerClient producer = new EventHubBufferedProducerClientBuilder()
                .connectionString(connection(), "results")
                .customEndpointAddress(SdkHost.endpoint(connection()))
                .maxEventBufferLengthPerPartition(buffer)
                .maxWaitTime(Duration.ofMillis(100))
                .onSendBatchSucceeded(sent -> {
                    int count = (int) StreamSupport.stream(sent.getEvents().spliterator(), false)
                            .count();
                    meter.count(count);
                    room.release(count);
                })
                .onSendBatchFailed(failed -> {
                    System.out.println(SEND_FAILED + failed.getThrowable());
                    failed.getEvents().forEach(event -> room.release());
                })
                .buildClient();
        return events -> {
            room.acquireUninterruptibly(events.size());
            events.forEach(event ->
                    producer.enqueueEvent(convert(event), new SendOptions().setPartitionKey(event.getPartitionKey())));
        };
    }

    private static EventData convert(EventData event) {
        try {
            return new EventData(WRITER.writeValueAsBytes(
                            READER.<Reading>readValue(event.getBody()).convert()))
                    .setContentType("application/json");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
