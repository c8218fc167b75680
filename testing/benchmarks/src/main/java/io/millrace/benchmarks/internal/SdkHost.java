package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.EventProcessorClientBuilder;
import com.azure.messaging.eventhubs.checkpointstore.blob.BlobCheckpointStore;
import com.azure.messaging.eventhubs.models.EventBatchContext;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.storage.blob.BlobContainerAsyncClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Delays;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.Meter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peer's process: an {@code EventProcessorClient} that does the same work as one of our benchmark functions. */
public final class SdkHost {
    /** It checkpoints each batch, as Microsoft's samples and Azure Functions do. */
    private static final int JOURNALED_BATCH = 10;

    private SdkHost() {}

    static Child start(Map<String, String> environment, List<String> javaOptions, String... arguments) {
        List<String> command = new ArrayList<>(javaOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), SdkHost.class.getName()));
        command.addAll(List.of(arguments));
        return Child.java(environment, command.toArray(String[]::new));
    }

    public static void main(String[] arguments) throws InterruptedException {
        EventProcessorClientBuilder builder = processor();
        switch (arguments[0]) {
            case "receive" -> receive(builder, Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
            case "latency" -> latency(builder);
            case "parallel" -> parallel(builder);
            default -> journaled(builder);
        }
        run(builder);
    }

    static String connection() {
        return requireNonNull(System.getenv("MILLRACE_CONNECTION"));
    }

    /** With TLS, the SDK ignores the port in a connection string. */
    static @Nullable String endpoint(String connection) {
        return connection.contains("UseDevelopmentEmulator")
                ? null
                : connection.replaceFirst("Endpoint=sb(.*?);.*", "https$1");
    }

    static EventProcessorClientBuilder processor() {
        return new EventProcessorClientBuilder()
                .connectionString(connection(), "events")
                .customEndpointAddress(endpoint(connection()))
                .consumerGroup("$Default")
                .initialPartitionEventPosition(partition -> EventPosition.earliest())
                .checkpointStore(new LoneOwnerStore())
                .processError(error -> System.out.println("error: " + error.getThrowable()));
    }

    static void run(EventProcessorClientBuilder builder) throws InterruptedException {
        EventProcessorClient processor = builder.buildEventProcessorClient();
        Runtime.getRuntime().addShutdownHook(new Thread(processor::stop));
        processor.start();
        Thread.currentThread().join();
    }

    /** One event at a time, since a batch would wait to fill. */
    private static void latency(EventProcessorClientBuilder builder) {
        Delays delays = new Delays();
        builder.processEvent(context -> delays.arrived(context.getEventData().getBody()));
    }

    private static void receive(EventProcessorClientBuilder builder, int prefetch, int batchSize) {
        Meter meter = new Meter();
        builder.prefetchCount(prefetch)
                .processEventBatch(
                        batch -> {
                            List<EventData> events = batch.getEvents();
                            meter.batch(
                                    batch.getPartitionContext().getPartitionId(),
                                    events.getFirst().getSequenceNumber(),
                                    events.getLast().getSequenceNumber(),
                                    events.size());
                        },
                        batchSize);
    }

    private static void parallel(EventProcessorClientBuilder builder) {
        Meter meter = new Meter();
        builder.processEvent(context -> {
            try {
                meter.blockingCall(
                        context.getEventData().getPartitionKey(),
                        context.getEventData().getSequenceNumber());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static void journaled(EventProcessorClientBuilder builder) {
        Journal journal = new Journal(Path.of(System.getenv("JOURNAL_FOLDER")));
        builder.checkpointStore(blobStore()).processEventBatch(batch -> handle(batch, journal), JOURNALED_BATCH);
    }

    private static void handle(EventBatchContext batch, Journal journal) {
        try {
            for (EventData event : batch.getEvents()) {
                Instant began = Instant.now();
                Thread.sleep(RebalanceBenchmark.CALL_TIME);
                journal.add(batch.getPartitionContext().getPartitionId(), event.getSequenceNumber(), began);
            }
            batch.updateCheckpoint();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static CheckpointStore blobStore() {
        BlobContainerAsyncClient container = new BlobContainerClientBuilder()
                .connectionString(System.getenv("MILLRACE_STORAGE"))
                .containerName(System.getenv().getOrDefault("MILLRACE_STORAGE_CONTAINER", "sdk"))
                .buildAsyncClient();
        if (System.getenv("MILLRACE_STORAGE_CONTAINER") == null) {
            container.createIfNotExists().block();
        }
        return new BlobCheckpointStore(container);
    }
}
