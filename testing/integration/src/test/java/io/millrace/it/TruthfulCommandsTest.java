package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands and starts that must not say that all is well, or show a position, when that is not so. */
class TruthfulCommandsTest extends Deployment {
    private static final String FUNCTION = "journaled";

    @Test
    void eventsThatExpireWhileTheAppIsDownAreReportedByStatusAndByARewind() throws IOException {
        startHubFrom("{\"hubs\": [{\"name\": \"events\", \"partitions\": 1, \"retention\": \"1s\"}]}");
        Child app = startJournaled(FUNCTION, Map.of());
        app.awaitLine("runs on 1 of 1");
        app.terminate();
        sendNumbered(500);
        eventually(() -> tail("events").isEmpty());

        Ran status = run("", "status", "--check");
        assertThat(status.output()).contains("500 events expired");
        assertThat(status.exitCode()).isOne();

        assertThat(millrace("rewind", FUNCTION, "--to", "end", "--yes")).contains("500 events expired");
        assertThat(run("", "status", "--check").output()).contains("500 events expired");
    }

    @Test
    void aRewindShowsTheTruePositionAndHowManyEventsWouldBeReadAgainEvenBesideAnOwner() throws IOException {
        startHub("events:1");
        sendNumbered(30);
        startJournaled(FUNCTION, Map.of("JOURNAL_CALL_TIME", "0ms"));
        eventually(() -> status().at("/partitions/0/checkpoint").asInt() == 29);

        assertThat(millrace("rewind", FUNCTION, "--to", "999", "--dry-run"))
                .containsPattern("0 +30 +30 +0\\b")
                .doesNotContain("999");
        assertThat(millrace("rewind", FUNCTION, "--to", "1h", "--dry-run")).containsPattern("0 +30 +0 +30\\b");
        sendNumbered(1);
        eventually(() -> journals().distinctEvents() == 31);
        assertThat(journals().duplicates()).isZero();
    }

    @Test
    void aSlowRedriveEndsAtCtrlCAndBlocksNoOtherAndALetterCannotSteerATerminal() throws IOException {
        startHub("events:1");
        send(Stream.of("a\u009B\u202E", "b", "c"), "events", "-p", "poison=yes");
        send(Stream.of("good"), "events");
        startJournaled(
                FUNCTION, Map.of("MILLRACE_FUNCTIONS_JOURNALED_RETRY_ABORT_ON", "java.lang.IllegalArgumentException"));
        awaitNoBacklog();
        assertThat(millrace("dead-letters", "show", FUNCTION)).contains("a\\u009b\\u202e");
        Files.createFile(folder.resolve("mended"));

        Child slow = owned(Child.java(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage),
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "dead-letters",
                "redrive",
                FUNCTION,
                "--rate",
                "0.01",
                "--yes"));
        eventually(() -> journals().calls().size() == 2);
        slow.terminate();

        assertThat(slow.output()).contains("cancelled");
        assertThat(millrace("dead-letters", "redrive", FUNCTION, "--yes")).contains("2 succeeded");
    }

    @Test
    void theDoctorRunsTheAppsOwnChecksAndNamesAMisspeltSetting() {
        startHub("events:1");
        variables.putAll(Map.of(
                "MILLRACE_FUNCTIONS_JOURNALED_ENABLED", "true",
                "MILLRACE_FUNCTIONS_RECEIVE_ENABLED", "true",
                "MILLRACE_STORAGE_CONTAINR", "x"));

        Ran doctor = run("", "doctor", JournaledApp.JAR);

        assertThat(doctor.output())
                .contains("another consumerGroup", "MILLRACE_STORAGE_CONTAINR", "MILLRACE_STORAGE_CONTAINER");
        assertThat(doctor.exitCode()).isOne();
    }

    @Test
    void anAppNamesAMisspeltSettingAndRefusesABufferThatItsHeapCannotHold() {
        startHub("events:1");

        Child app = startJournaled(
                FUNCTION, Map.of("MILLRACE_STORAGE_CONTAINR", "x", "MILLRACE_BUFFER_SIZE", "64G"), "-Xmx256m");

        app.awaitLine("millrace.buffer-size|runs on");
        assertThat(app.output()).contains("MILLRACE_STORAGE_CONTAINR", "millrace.buffer-size", "heap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"testing/apps/bindings", "examples/clickstream"})
    void aTrainingRunNeedsNoSettingThatComesOnlyWithTheDeploy(String module) {
        Child training = app(Child.java(
                Map.of(),
                "-Dmillrace.training-run=true",
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=0",
                "-jar",
                jarOf(module)));

        assertThat(training.succeeded()).contains("The training run is complete");
    }

    @Test
    void aRunnerKnowsItsOwnAppAmongOthersInTheStore() throws IOException {
        startHub("readings:1", "alerts:1");
        Store store = Stores.open(Settings.of(Map.of(Stores.SETTING, storage)), Access.DEFAULT);
        for (String other : List.of("one", "other")) {
            new AppRecords(store, other)
                    .publish(PublishedFunction.of(other, "work", new Group("localhost", other, "$Default")));
        }
        send(hotReadings(0, 1), "readings");

        app(Child.java(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage),
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "run",
                jarOf("examples/thermostat"),
                "--port",
                "0"));

        eventually(() -> tail("alerts").size() == 1);
    }
}
