package io.millrace.localhub.internal;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.SharedKey;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.FileLog;
import io.millrace.localhub.internal.model.Hub;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalHubTest {
    private static final String BATCH = "application/vnd.microsoft.servicebus.json";

    @TempDir
    Path folder;

    LocalHub hub;

    @BeforeEach
    void start() throws IOException {
        hub = LocalHub.start(folder, Map.of("Orders", 4), HubOptions.DEFAULTS);
    }

    @AfterEach
    void stop() throws IOException {
        hub.close();
    }

    @Test
    void anHttpSendKeepsItsBodyKeyContentTypeAndTypedProperties() throws IOException {
        signed().header("BrokerProperties", "{\"PartitionKey\":\"user-1\"}")
                .headers("count", "3", "note", "3 apples", "quoted", "\"3\"")
                .contentType("application/x-protobuf")
                .body(new byte[] {0, -1})
                .post("/orders/messages?timeout=60")
                .then()
                .statusCode(201);

        WireEvent event = stored(1).getFirst();
        assertThat(event.body()).containsExactly(0, -1);
        assertThat(event.partitionKey()).contains("user-1");
        assertThat(event.contentType().orElseThrow()).startsWith("application/x-protobuf");
        assertThat(event.properties()).isEqualTo(Map.of("count", 3, "note", "3 apples", "quoted", "3"));
    }

    @Test
    void anHttpBatchIsUnpackedIntoItsPartition() throws IOException {
        batch("/ORDERS/partitions/2/messages", "[{\"Body\":\"a\",\"UserProperties\":{\"n\":1.5}},{\"Body\":\"b\"}]")
                .statusCode(201);

        assertThat(stored(2))
                .extracting(event -> new String(event.body(), UTF_8))
                .containsExactly("a", "b");
        assertThat(stored(2).getFirst().properties()).isEqualTo(Map.of("n", 1.5));
    }

    @Test
    void aBadHttpSendIsRefusedWhole() throws IOException {
        Instant later = Instant.now().plusSeconds(60);
        for (SasToken token : List.of(
                new SharedKey(LocalHub.KEY.rule(), "wrong").token("sb://localhost/", later),
                LocalHub.KEY.token("sb://localhost/", Instant.EPOCH),
                LocalHub.KEY.token("sb://localhost/ord", later))) {
            given().port(hub.httpPort())
                    .header("Authorization", token.text())
                    .body("a")
                    .post("/orders/messages")
                    .then()
                    .statusCode(401);
        }
        given().port(hub.httpPort()).body("a").post("/orders/messages").then().statusCode(401);
        signed().body("a").post("/other/messages").then().statusCode(404);
        signed().body(new byte[Hub.MAX_MESSAGE_SIZE + 1])
                .post("/orders/partitions/0/messages")
                .then()
                .statusCode(413);
        batch("/orders/partitions/0/messages", "[{\"Body\":\"a\"},{}]").statusCode(400);
        batch("/orders/partitions/0/messages", "[{").statusCode(400);

        assertThat(stored(0)).isEmpty();
    }

    @Test
    void aFolderServesOneHubAtATimeAndItsPartitionsNeverShrink() throws IOException {
        assertThatThrownBy(() -> LocalHub.start(folder, Map.of(), HubOptions.DEFAULTS))
                .hasMessageContaining("Another local hub");
        hub.close();

        assertThatThrownBy(() -> LocalHub.start(folder, Map.of("orders", 2), HubOptions.DEFAULTS))
                .hasMessageContaining("cannot shrink");
        assertThatThrownBy(() -> LocalHub.start(folder, Map.of("../x", 2), HubOptions.DEFAULTS))
                .hasMessageContaining("not a valid hub name");
        hub = LocalHub.start(folder, Map.of(), HubOptions.DEFAULTS);
        assertThat(hub.hubNames()).containsExactly("orders");
    }

    @Test
    void aFolderInFormatOneStillOpens(@TempDir Path copy) throws IOException {
        Path golden = Path.of("src/test/resources/golden/hub-1");
        try (Stream<Path> files = Files.walk(golden)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, copy.resolve(golden.relativize(file)));
            }
        }

        try (HubFolder opened = new HubFolder(copy)) {
            Hub orders = opened.openAll(name -> List.of()).getFirst();
            assertThat(orders.properties())
                    .isEqualTo(new HubProperties(Instant.parse("2026-01-02T03:04:05Z"), List.of("0")));
            assertThat(readAll(orders.partition("0").log()))
                    .extracting(event ->
                            event.sequenceNumber() + " " + event.partitionKey().orElse("") + " "
                                    + new String(event.body(), UTF_8) + " " + event.properties())
                    .containsExactly("0 k one {p=v}", "1 k two {p=v}");
        }
    }

    private ValidatableResponse batch(String path, String json) {
        return signed().contentType(BATCH).body(json.getBytes(UTF_8)).post(path).then();
    }

    private RequestSpecification signed() {
        return given().port(hub.httpPort())
                .header(
                        "Authorization",
                        LocalHub.KEY
                                .token("https://localhost/", Instant.now().plusSeconds(60))
                                .text());
    }

    private List<WireEvent> stored(int partition) throws IOException {
        try (FileLog log = new FileLog(folder.resolve("orders/" + partition))) {
            return readAll(log);
        }
    }

    private static List<WireEvent> readAll(EventLog log) {
        try (EventLog.Cursor cursor = log.seek(StartPosition.OLDEST)) {
            return Stream.generate(cursor::next)
                    .takeWhile(Objects::nonNull)
                    .map(WireEvent::new)
                    .toList();
        }
    }
}
