package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The example with state, on real processes. */
class SensorsTest extends Deployment {
    private static final int SENSORS = 12;
    private static final int DAYS = 40;
    private static final int EACH_DAY = 48;
    private static final Instant FIRST_DAY = Instant.parse("2014-02-01T00:00:00Z");

    @Test
    void aSecondFunctionSeesEachDayOnceWhileHostsAreKilledFrozenAddedAndRemoved() throws IOException {
        useAzurite();
        startHub("readings:4", "averages:3", "heartbeats:1", "alarms:1");
        send(
                IntStream.rangeClosed(0, DAYS * EACH_DAY)
                        .boxed()
                        .flatMap(n -> IntStream.range(0, SENSORS).mapToObj(sensor -> reading(sensor, n))),
                "readings",
                "--key-field",
                "sensor");
        Child killed = startSlowly();
        Child frozen = startSlowly();
        frozen.awaitLine("averages runs on [12] of 4");
        eventually(() -> tail("averages").size() > 40);
        killed.close();
        frozen.signal("STOP");
        Child stopped = startSlowly();
        stopped.awaitLine("averages runs on 4 of 4");
        frozen.signal("CONT");
        frozen.awaitLine("This instance's record is gone");
        assertThat(status().path("backlog").asLong()).isPositive();
        Child last = startApp("examples/sensors", Map.of());
        stopped.terminate();
        frozen.terminate();

        for (int sensor = 0; sensor < SENSORS; sensor++) {
            String key = "s" + sensor;
            eventually(() -> logbook(key).path("days").size() == DAYS);
            assertThat(logbook(key).path("readings").asInt()).isEqualTo(DAYS * EACH_DAY);
            assertThat(logbook(key).path("days")).allMatch(average -> average.asDouble() == (EACH_DAY - 1) / 2.0);
        }
        last.terminate();
        theCommandsWorkAtZeroInstances();
    }

    @Test
    void anAppThatHasScaledToZeroIsWokenForItsAlarm() throws IOException {
        Child runner = app(Child.java(
                Map.of("MILLRACE_STORAGE", storage, "SENSORS_PATIENCE", "40s"),
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "run",
                jarOf("examples/sensors"),
                "--dir",
                folder.resolve("hub").toString(),
                "--port",
                "0",
                "--idle-time",
                "3s"));
        connection = runner.awaitLine("^MILLRACE_CONNECTION=(.*)").group(1);
        runner.awaitLine("silence runs on");
        send(Stream.of("beat"), "heartbeats", "--key", "boiler");
        runner.awaitLine("0 instances\\. There is nothing to do");
        runner.awaitLine("A timer or a window of silence is due");
        eventually(() -> !tail("alarms").isEmpty());
        runner.terminate();

        assertThat(runner.output()).doesNotContain(" WARN ", " ERROR ");
    }

    private void theCommandsWorkAtZeroInstances() throws IOException {
        assertThat(millrace("state", "list")).containsPattern("logbook +12 .*days, readings");
        assertThat(millrace("state", "list", "logbook", "--keys").lines())
                .hasSize(SENSORS)
                .contains("s0");
        assertThat(JSON.readTree(millrace("state", "get", "averages", "s0"))
                        .at("/windows/0/state/mean/count")
                        .asInt())
                .isOne();
        assertThat(run("", "rewind", "logbook", "--to", "start", "--yes").output())
                .contains("logbook has state. Add --state");

        millrace("state", "drop", "days", "--yes");
        assertThat(logbook("s0").toString()).isEqualTo("{\"readings\":" + DAYS * EACH_DAY + "}");
        millrace("rewind", "logbook", "--to", "start", "--state", "restore", "--yes");
        assertThat(run("", "state", "get", "logbook", "s0").output()).contains("has committed nothing");
    }

    private Child startSlowly() {
        return startApp("examples/sensors", Map.of("MILLRACE_FUNCTIONS_AVERAGES_RATE_LIMIT", "400"));
    }

    private JsonNode logbook(String key) throws IOException {
        Ran found = run("", "state", "get", "logbook", key);
        return found.exitCode() == 0 ? JSON.readTree(found.output()).path("state") : JSON.missingNode();
    }

    /** Each sensor is in a year of its own. The very last reading is a little into its day, and closes the day before. */
    private static String reading(int sensor, int number) {
        Instant at = FIRST_DAY
                .plus(Duration.ofDays(365L * sensor))
                .plus(Duration.ofDays(1).multipliedBy(number).dividedBy(EACH_DAY))
                .plusSeconds(60);
        return "{\"sensor\":\"s%d\",\"at\":\"%s\",\"value\":%d}".formatted(sensor, at, number % EACH_DAY);
    }
}
