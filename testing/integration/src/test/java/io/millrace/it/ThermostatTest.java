package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The front page's function, packaged, on a hub process. */
class ThermostatTest extends Deployment {
    private static final int READINGS = 30_000;

    /** Slow enough that it can be stopped midway. */
    private static final String RATE_LIMIT = "MILLRACE_FUNCTIONS_CHECK_RATE_LIMIT";

    @Test
    void aRestartMidwayGivesEachAlertOnceAndEachSensorsInOrder() throws IOException {
        Child app = startOnReadings();

        app.terminate();
        assertThat(status().get("backlog").asInt()).isBetween(1, READINGS - 1);
        startThermostat();
        awaitNoBacklog();

        assertThat(bySensor(alerts())).isEqualTo(bySensor(expectedAlerts()));
        assertThat(app.output()).doesNotContain("WARN", "ERROR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "hub"})
    void aKillMidwayLosesNoAlert(String victim) throws IOException {
        Child app = startOnReadings();

        if (victim.equals("host")) {
            app.close();
            startThermostat();
        } else {
            hub.close();
            startHub();
        }
        awaitNoBacklog();

        assertThat(bySensor(alerts().distinct())).isEqualTo(bySensor(expectedAlerts()));
    }

    @Test
    void aPackagedAppRefusesToStartOnABadSetting() {
        String remote = "Endpoint=sb://example.invalid;SharedAccessKeyName=rule;SharedAccessKey=hunter2";
        String local = remote.replace("example.invalid", "localhost:1");

        assertRefused(Map.of(), "millrace.connection is not set", "MILLRACE_CONNECTION");
        assertRefused(
                Map.of("MILLRACE_CONNECTION", "SharedAccessKey=hunter2"),
                "millrace.connection has no Endpoint",
                "Copy a connection string");
        assertRefused(Map.of("MILLRACE_CONNECTION", remote), "millrace.storage is not set", "MILLRACE_STORAGE");
        assertRefused(
                Map.of("MILLRACE_CONNECTION", local, "MILLRACE_STORAGE", "AccountKey=hunter2"),
                "millrace.storage is neither",
                "file:DIR");
        assertRefused(
                Map.of("MILLRACE_CONNECTION", local, "MILLRACE_FUNCTIONS_CHECK_BATCH_MAX_SIZE", "0"),
                "check.batch.max-size must be",
                "from 1 to");
    }

    @Test
    void aWrongKeyOrHubIsSaidOnceAndLeavesTheAppNotReady() {
        startHub("alerts:1");

        Child wrongKey = startThermostat(Map.of(
                "MILLRACE_CONNECTION", connection.replace("SAS_KEY_VALUE", "hunter2"), "MILLRACE_STORAGE", storage));
        Child noHub = startThermostat(Map.of(
                "MILLRACE_CONNECTION",
                connection,
                "MILLRACE_STORAGE",
                storage,
                "MILLRACE_FUNCTIONS_CHEK_ENABLED",
                "false"));

        wrongKey.awaitLine("refused the key.*Check SharedAccessKeyName");
        noHub.awaitLine("no hub 'readings'.*--hub readings:4");
        noHub.awaitLine("MILLRACE_FUNCTIONS_CHEK_ENABLED is no setting.*MILLRACE_FUNCTIONS_CHECK_ENABLED");
        int port = Integer.parseInt(
                wrongKey.awaitLine("Listening on: http://127.0.0.1:(\\d+)").group(1));
        assertThat(given().port(port)
                        .get("/q/health/ready")
                        .then()
                        .statusCode(503)
                        .body(containsString("refused the key"))
                        .extract()
                        .asString())
                .doesNotContain("hunter2");
        given().port(port).get("/q/health/live").then().statusCode(200);
        wrongKey.terminate();
        assertThat(wrongKey.lines())
                .filteredOn(line -> line.contains("WARN") || line.contains("ERROR"))
                .hasSize(1);
        assertThat(wrongKey.output()).doesNotContain("hunter2");
    }

    @Test
    void thePackagedAppHasNoLocalHub() {
        assertThat(Path.of(Child.inProject("examples/thermostat/target/quarkus-app/lib/main"))
                        .toFile()
                        .list())
                .anyMatch(jar -> jar.contains("millrace-client"))
                .noneMatch(jar ->
                        jar.contains("local-hub") || jar.contains("azure-messaging") || jar.contains("reactor-netty"));
    }

    @Test
    void theDemoEndsByItselfWithEveryAlertRaised() throws IOException {
        Child demo = owned(Child.start(
                Map.of("JAVA_HOME", System.getProperty("java.home")),
                List.of(unpackedArchive().resolve("bin/millrace").toString(), "demo")));

        assertThat(demo.awaitExit()).as(demo.output()).isZero();
        assertThat(demo.output())
                .containsPattern(
                        "(?s)0 instances.*burst.*instances ##.*0 instances.*24,000 readings sent, 24,000 handled. ([\\d,]+) were above 90, and \\1 alerts left, 0 of them twice");
    }

    private void assertRefused(Map<String, String> settings, String cause, String fix) {
        Child app = startThermostat(settings);

        assertThat(app.awaitExit()).isOne();
        assertThat(app.lines())
                .filteredOn(line -> line.contains(cause))
                .singleElement()
                .asString()
                .contains(fix);
        assertThat(app.output()).doesNotContain("hunter2", "\tat ");
    }

    private Child startOnReadings() {
        startHub("readings:8", "alerts:4");
        send(readings(), "readings", "--key-field", "sensor");
        Child app = startThermostat(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage, RATE_LIMIT, "2000"));
        eventually(() -> alerts().count() > 500);
        return app;
    }

    private static Stream<String> readings() {
        return IntStream.range(0, READINGS)
                .mapToObj(n -> "{\"sensor\":\"s%d\",\"at\":\"%s\",\"value\":%d.5}"
                        .formatted(n % 19, Instant.ofEpochSecond(n), 60 + n * 7 % 40));
    }

    private static Stream<String> expectedAlerts() {
        return readings().filter(reading -> reading.contains("\"value\":9"));
    }

    private Stream<String> alerts() {
        return millrace("tail", "alerts", "--no-follow").lines();
    }

    private static Map<String, List<String>> bySensor(Stream<String> events) {
        return events.collect(Collectors.groupingBy(event -> event.substring(0, event.indexOf(','))));
    }

    @Test
    void outputsThatAreBatchedByPartitionLandWhereTheHubPutsTheirKeysAndKeepTheirOrder() throws IOException {
        startHub("readings:4", "alerts:7", "direct:7");
        startThermostat();
        for (int round = 1; round <= 4; round++) {
            int sent = round * 500;
            send(hotReadings(sent - 500, sent), "readings", "--key-field", "sensor");
            eventually(() -> tail("alerts").size() == sent);
        }
        send(hotReadings(0, 2000), "direct", "--key-field", "sensor");

        assertThat(bodiesByPlace("alerts")).hasSize(40).isEqualTo(bodiesByPlace("direct"));
    }

    /** By partition and key. */
    private Map<String, List<String>> bodiesByPlace(String hubName) throws IOException {
        Map<String, List<String>> bodies = new HashMap<>();
        for (String line :
                millrace("tail", hubName, "--no-follow", "--json").lines().toList()) {
            JsonNode event = JSON.readTree(line);
            bodies.computeIfAbsent(
                            event.get("partition") + " " + event.get("partitionKey"), unused -> new ArrayList<>())
                    .add(event.get("body").asText());
        }
        return bodies;
    }
}
