package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobContainerItem;
import com.azure.storage.blob.models.BlobItem;
import io.millrace.access.internal.Access;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Tunnel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The blob bindings on Azurite, and the metrics of the example that uses them. */
class BlobTest extends Deployment {
    @Test
    void theGeofenceExamplePicksUpNewFencesWithoutARestartAndShowsItsMetrics() throws IOException {
        startHub("positions:1", "crossings:1", "permits:1", "alarms:1");
        useAzurite();
        String fences = Files.readString(Path.of(Child.inProject("examples/geofence/fences.json")));
        blobs(storage).put("reference/fences.json", BinaryData.fromString(fences), null);
        int port = portOf(startApp("examples/geofence", Map.of("MILLRACE_BLOB_REFRESH_INTERVAL", "1s")));
        Runnable park = () -> send(
                Stream.of("{\"vehicle\":\"van\",\"latitude\":52.37,\"longitude\":4.89}"),
                "positions",
                "--key-field",
                "vehicle");

        park.run();
        send(Stream.of("no position"), "positions");
        eventually(() -> tail("crossings").size() == 1);
        blobs(storage).put("reference/fences.json", BinaryData.fromString(fences.replace("depot", "yard")), null);
        eventually(() -> {
            park.run();
            return tail("crossings").size() == 3;
        });

        assertThat(tail("crossings"))
                .containsExactly(
                        "{\"vehicle\":\"van\",\"fence\":\"depot\",\"entered\":true}",
                        "{\"vehicle\":\"van\",\"fence\":\"depot\",\"entered\":false}",
                        "{\"vehicle\":\"van\",\"fence\":\"yard\",\"entered\":true}");
        awaitNoBacklog();
        given().baseUri("http://127.0.0.1")
                .port(port)
                .get("/q/health")
                .then()
                .statusCode(200)
                .body(containsString("on partitions [0]"));
        String metrics = given().baseUri("http://127.0.0.1")
                .port(port)
                .get("/q/metrics")
                .then()
                .statusCode(200)
                .extract()
                .asString();
        String labels = "{app=\"geofence\",function=\"watch\",partition=\"0\"}";
        assertThat(metrics)
                .contains(
                        "millrace_events_total" + labels + " "
                                + (tail("positions").size() - 1) + ".0",
                        "millrace_dead_letters_total" + labels + " 1.0",
                        "millrace_state_keys" + labels + " 1.0",
                        "millrace_commits_seconds_count" + labels,
                        "millrace_late_events_total" + labels,
                        "millrace_timers_fired_total" + labels,
                        "millrace_state_size_bytes" + labels,
                        "millrace_backlog_events" + labels + " 0.0",
                        "millrace_handovers_total{app=\"geofence\",function=\"watch\",kind=\"gained\",partition=\"0\"} 1.0");
        for (String file : List.of("alerts.yaml", "grafana-dashboard.json")) {
            assertThat(Pattern.compile("millrace_(?!scaler)\\w+")
                            .matcher(Files.readString(Path.of(Child.inProject("deploy/monitoring/" + file))))
                            .results())
                    .isNotEmpty()
                    .allSatisfy(used -> assertThat(metrics).containsPattern("(?m)^" + used.group() + "[{ ]"));
        }
    }

    @Test
    void aStorageOutageDelaysOutputsAndLosesNoneAndNoKeyLeavesItsFolder() throws IOException {
        startHub("notes:2");
        Azurite azurite = owned(Azurite.start());
        Tunnel way = owned(Tunnel.to(azurite.port()));
        List<String> keys = List.of("../x", "a/b", "é ?#", "..", "%2F", "plain");
        Child app = startBound("archive", Map.of("MILLRACE_CONNECTIONS_ARCHIVE", Azurite.connectionString(way.port)));
        IntConsumer sendRound = round -> send(
                IntStream.range(60 * round, 60 * round + 60)
                        .mapToObj(n -> "{\"key\":\"%s\",\"number\":%d}".formatted(keys.get(n % keys.size()), n)),
                "notes",
                "--key-field",
                "key");

        sendRound.accept(0);
        awaitNoBacklog();
        way.cut(true);
        sendRound.accept(1);
        app.awaitLine("are kept, and sent again");
        assertThat(status().path("backlog").asLong()).isEqualTo(60);
        way.cut(false);
        awaitNoBacklog();

        List<String> escaped = List.of("%2E.%2Fx", "a%2Fb", "é ?#", "%2E%2E", "%252F", "plain");
        BlobServiceClient account = new BlobServiceClientBuilder()
                .connectionString(azurite.connectionString())
                .buildClient();
        assertThat(account.listBlobContainers())
                .extracting(BlobContainerItem::getName)
                .containsExactly("archive");
        assertThat(account.getBlobContainerClient("archive").listBlobs())
                .extracting(BlobItem::getName)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 120)
                        .mapToObj(n -> "notes/" + escaped.get(n % keys.size()) + "/" + n + ".json")
                        .toList());
        assertThat(status().path("deadLetters").asInt()).isZero();
    }

    static Blobs blobs(String setting) {
        return new StorageAccount("test", setting, Access.DEFAULT).blobs();
    }
}
