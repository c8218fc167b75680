package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.EventProcessorClientBuilder;
import com.azure.messaging.eventhubs.checkpointstore.blob.BlobCheckpointStore;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.PartitionOwnership;
import com.azure.storage.blob.BlobContainerAsyncClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

/** Millrace and a real {@code EventProcessorClient}, on one container in Azurite. */
class BesideTheSdkTest extends Deployment {
    private final List<String> handledBySdk = new CopyOnWriteArrayList<>();
    private final AtomicInteger sdkPartitionsOpened = new AtomicInteger();
    private final AtomicInteger sdkPasses = new AtomicInteger();

    @BeforeEach
    void start() {
        useAzurite();
        startHub("events:4");
    }

    @Test
    void eachResumesAtTheEventAfterTheOthersCheckpoint() {
        sendToEachPartition(42);
        EventProcessorClient sdk = startSdk();
        eventually(() -> handledBySdk.size() == 4 * 42);
        sdk.stop();

        sendToEachPartition(10);
        Child ours = startJournaled("journaled", Map.of());
        eventually(() -> journals().calls().size() >= 40);
        ours.terminate();
        assertThat(journals().calls())
                .extracting(Journal.Handled::event)
                .containsExactlyInAnyOrderElementsOf(events(42, 52));

        handledBySdk.clear();
        sendToEachPartition(5);
        startSdk();
        eventually(() -> handledBySdk.size() >= 20);
        assertThat(handledBySdk).containsExactlyInAnyOrderElementsOf(events(52, 57));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sideBySideTheySettleOnAFairSplitAndSkipNothing(boolean sdkFirst) throws IOException {
        sendToEachPartition(10);
        if (sdkFirst) {
            startSdk();
            eventually(() -> handledBySdk.size() == 40);
        }
        startJournaled("journaled", Map.of());
        awaitNoBacklog();
        if (!sdkFirst) {
            startSdk();
        }

        eventually(() ->
                owners().stream().filter(owner -> owner.startsWith("millrace-")).count() == 2
                        && !owners().contains("null"));
        int passes = sdkPasses.get();
        eventually(() -> sdkPasses.get() > passes + 2);
        List<String> split = owners();
        int opened = sdkPartitionsOpened.get();
        sendToEachPartition(10);
        eventually(() -> sdkPasses.get() > passes + 15);

        assertThat(owners()).isEqualTo(split);
        assertThat(sdkPartitionsOpened).hasValue(opened);
        assertThat(Stream.concat(
                        handledBySdk.stream(), journals().calls().stream().map(Journal.Handled::event)))
                .containsAll(events(0, 20));
        assertThat(run("", "rewind", "journaled", "--to", "start", "--yes").output())
                .contains("An Azure SDK host");
    }

    private List<String> owners() throws IOException {
        return status().findValuesAsText("owner");
    }

    private void sendToEachPartition(int count) {
        IntStream.range(0, 4)
                .forEach(partition ->
                        send(Collections.nCopies(count, "event").stream(), "events", "--partition", "" + partition));
    }

    private static List<String> events(int from, int to) {
        return IntStream.range(0, 4)
                .boxed()
                .flatMap(partition -> IntStream.range(from, to).mapToObj(number -> partition + "/" + number))
                .toList();
    }

    /** It balances every second rather than every 30, so that a fight would soon show. */
    private EventProcessorClient startSdk() {
        BlobContainerAsyncClient container = new BlobContainerClientBuilder()
                .connectionString(storage)
                .containerName("millrace")
                .buildAsyncClient();
        container.createIfNotExists().block();
        EventProcessorClient sdk = new EventProcessorClientBuilder()
                .connectionString(connection, "events")
                .consumerGroup("$Default")
                .checkpointStore(new BlobCheckpointStore(container) {
                    @Override
                    public Flux<PartitionOwnership> listOwnership(String namespace, String hubName, String group) {
                        sdkPasses.incrementAndGet();
                        return super.listOwnership(namespace, hubName, group);
                    }
                })
                .loadBalancingUpdateInterval(Duration.ofSeconds(1))
                .partitionOwnershipExpirationInterval(Duration.ofSeconds(120))
                .initialPartitionEventPosition(partition -> EventPosition.earliest())
                .processPartitionInitialization(partition -> sdkPartitionsOpened.incrementAndGet())
                .processEvent(context -> {
                    context.updateCheckpoint();
                    handledBySdk.add(context.getPartitionContext().getPartitionId() + "/"
                            + context.getEventData().getSequenceNumber());
                })
                .processError(error -> System.out.println("SDK: " + error.getThrowable()))
                .buildEventProcessorClient();
        sdk.start();
        owned(sdk::stop);
        return sdk;
    }
}
