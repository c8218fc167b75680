package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.EventProcessorClientBuilder;
import com.azure.messaging.eventhubs.checkpointstore.blob.BlobCheckpointStore;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import com.azure.storage.queue.QueueMessageEncoding;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The migrated example, built outside the checkout. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class AzureFunctionsTest extends Outsider {
    private static final String JAR = "target/quarkus-app/quarkus-run.jar";

    @Test
    void anAppGoesOnFromItsOldCheckpointScalesAndHandsBack() throws Exception {
        useTheArchive();
        Path project = copyOfExample("orders");
        assertThat(Child.start(Map.of(), List.of("grep", "-r", "import io.millrace", project.toString()))
                        .awaitExit())
                .isOne();
        millraceIn(project, "install").succeeded();
        millraceIn(
                        folder,
                        Map.of(
                                "AzureWebJobsStorage",
                                "AccountKey=hunter2",
                                "EventHubConnection",
                                "SharedAccessKey=hunter2"),
                        "mvn",
                        "--file",
                        "orders",
                        "package")
                .succeeded();
        try (ZipInputStream built = new ZipInputStream(
                Files.newInputStream(project.resolve("target/quarkus-app/quarkus/generated-bytecode.jar")))) {
            while (built.getNextEntry() != null) {
                assertThat(new String(built.readAllBytes(), UTF_8))
                        .as("what the build machine's variables hold")
                        .doesNotContain("hunter2");
            }
        }

        goesOnFromAzuresCheckpointAndTheSdkFromOurs(project);
        scalesAndWritesToAHubABlobAndAQueue(project);
    }

    @Test
    @Tag("tools")
    void inDevModeLocalSettingsAreRealVariables() throws IOException {
        useTheArchive();
        Path project = copyOfExample("orders");
        millraceIn(project, "install").succeeded();
        millraceIn(
                        project,
                        "mvn",
                        "quarkus:dev",
                        "-Ddebug=false",
                        "-Dquarkus.console.enabled=false",
                        "-Dquarkus.http.host=127.0.0.1",
                        "-Dquarkus.http.port=" + freePort())
                .awaitLine("accept-order runs on 4 of 4");
        connection =
                Files.readString(project.resolve("target/millrace-dev/env")).split("'", 3)[1];

        send(orders(0, 1), "orders");

        Path receipt = project.resolve("target/millrace-dev/storage/receipts/c-0/o-0.txt");
        eventually(() -> Files.exists(receipt));
        assertThat(receipt).hasContent("The corner shop received 0.0 from c-0");
    }

    private void goesOnFromAzuresCheckpointAndTheSdkFromOurs(Path project) throws IOException {
        startHub("orders:1", "accepted:1");
        storage = owned(Azurite.start()).connectionStringWith(owned(Azurite.queues()));
        send(orders(0, 50), "orders");
        String offset = JSON.readTree(millrace("tail", "orders", "--no-follow", "--json")
                        .lines()
                        .toList()
                        .get(41))
                .get("offset")
                .asText();
        BlobContainerClientBuilder container =
                new BlobContainerClientBuilder().connectionString(storage).containerName("azure-webjobs-eventhub");
        container.buildClient().create();
        var checkpoint = container.buildClient().getBlobClient("localhost/orders/$default/checkpoint/0");
        checkpoint.upload(BinaryData.fromString(""));
        checkpoint.setMetadata(
                Map.of("offset", offset, "sequencenumber", "41", "clientidentifier", "a-functions-host"));
        Map<String, String> settings = Map.of(
                "EventHubConnection",
                connection,
                "AzureWebJobsStorage",
                storage,
                "ACCEPTED_HUB",
                "accepted",
                "QUARKUS_HTTP_HOST",
                "127.0.0.1",
                "QUARKUS_HTTP_PORT",
                "0");

        assertThat(millraceIn(project, settings, "doctor", JAR).succeeded())
                .contains("has a checkpoint at 41, and starts at 42", "It would read 8 events");
        Child app = app(Child.java(settings, "-jar", project.resolve(JAR).toString()));
        eventually(() -> tail("accepted").size() >= 8);
        app.terminate();
        assertThat(tail("accepted")).isEqualTo(orders(42, 50).toList());
        assertThat(app.lines())
                .filteredOn(line -> line.contains("host.json"))
                .singleElement()
                .asString()
                .contains("extensions.eventHubs.prefetchCount");

        send(orders(50, 51), "orders");
        CompletableFuture<Long> first = new CompletableFuture<>();
        EventProcessorClient sdk = new EventProcessorClientBuilder()
                .connectionString(connection, "orders")
                .consumerGroup("$Default")
                .initialPartitionEventPosition(partition -> EventPosition.earliest())
                .checkpointStore(new BlobCheckpointStore(container.buildAsyncClient()))
                .processEvent(event -> first.complete(event.getEventData().getSequenceNumber()))
                .processError(error -> {})
                .buildEventProcessorClient();
        sdk.start();
        owned(sdk::stop);
        assertThat(first.join()).isEqualTo(50);
    }

    private void scalesAndWritesToAHubABlobAndAQueue(Path project) throws IOException {

        Path local = project.resolve("local.settings.json");
        // The store has checkpoints of another hub of this name, so these go elsewhere.
        Files.writeString(
                local,
                Files.readString(local)
                        .replace("\"AzureWebJobsStorage\": \"\"", "\"AzureWebJobsStorage\": \"" + storage + "\""));
        Child runner = runFromZero(
                project,
                Map.of("MILLRACE_STORAGE_CONTAINER", "second", "MILLRACE_FUNCTIONS_ACCEPT_ORDER_RATE_LIMIT", "30"));

        send(orders(100, 1100), "orders");

        runner.awaitLine("\\[scaler] [2-4] instances");
        eventually(() -> runner.lines().stream()
                        .filter(line -> line.startsWith("[scaler] 0 instances"))
                        .count()
                > 1);
        assertThat(tail("accepted"))
                .containsExactlyInAnyOrderElementsOf(orders(100, 1100).toList());
        assertThat(new String(
                        BlobTest.blobs(storage).open("receipts/c-9/o-1099.txt").readAllBytes(), UTF_8))
                .isEqualTo("The corner shop received 1099.0 from c-9");
        QueueClient reviews = new QueueClientBuilder()
                .connectionString(storage)
                .queueName("reviews")
                .messageEncoding(QueueMessageEncoding.BASE64)
                .buildClient();
        assertThat(reviews.getProperties().getApproximateMessagesCountLong()).isEqualTo(99);
        assertThat(reviews.peekMessage().getBody().toString()).matches("o-10\\d\\d");
    }

    private static Stream<String> orders(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> "{\"id\":\"o-%d\",\"customer\":\"c-%d\",\"total\":%1$d.0}".formatted(n, n % 10));
    }

    @Test
    void aLibraryThatIsTooOldToShareFailsTheBuildByName() throws IOException {
        useTheArchive();
        Path project = copyOfExample("orders");
        Path pom = project.resolve("pom.xml");
        Files.writeString(
                pom,
                Files.readString(pom)
                        .replace(
                                "\n  <dependencies>",
                                "<dependencies><dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId><version>2.13.5</version></dependency>"));
        millraceIn(project, "install").succeeded();

        Child build = millraceIn(project, "mvn", "package");

        assertThat(build.awaitExit()).isOne();
        assertThat(build.output()).contains("jackson-databind is 2.13.5, and must be 2.18 or later");
    }
}
