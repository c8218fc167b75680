package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The runbook's commands, against a real process. */
class OperatorCommandsTest extends Deployment {
    private static final String FUNCTION = "journaled";

    @Test
    void deadLettersAreListedShownRedrivenAndPurged() throws IOException {
        startHub("events:1");
        send(Stream.of("first", "second", "third"), "events", "--key", "k", "-p", "poison=yes");
        Map<String, String> abort =
                Map.of("MILLRACE_FUNCTIONS_JOURNALED_RETRY_ABORT_ON", "java.lang.IllegalArgumentException");
        Child app = startJournaled(FUNCTION, abort);
        awaitNoBacklog();

        assertThat(millrace("dead-letters", "list", FUNCTION))
                .contains("3 dead letters", "IllegalArgumentException: This event is poison");
        JsonNode shown = JSON.readTree(millrace("dead-letters", "show", FUNCTION, "--sequence", "1"));
        assertThat(Stream.of("/body", "/partitionKey", "/properties/poison")
                        .map(field -> shown.at(field).asText()))
                .containsExactly("second", "k", "yes");
        assertThat(millrace("dead-letters", "list", FUNCTION, "--until", "1h")).contains("0 dead letters");
        assertThat(run("", "status", "--check").exitCode()).isOne();
        assertThat(millrace("dead-letters", "redrive", FUNCTION, "--yes")).contains("0 succeeded, 3 failed");

        assertThat(millrace("dead-letters", "purge", FUNCTION, "--dry-run")).contains("nothing was changed");
        assertThat(run("", "dead-letters", "purge", FUNCTION))
                .matches(ran -> ran.exitCode() == 1 && ran.output().contains("add --yes"));
        assertThat(run("y\n", "dead-letters", "purge", FUNCTION, "--sequence", "0")
                        .output())
                .contains("Purged 1 dead letter.");
        app.terminate();
        assertThat(millrace("dead-letters", "redrive", FUNCTION, "--yes")).contains("queued: no instance is running");
        Files.createFile(folder.resolve("mended"));
        startJournaled(FUNCTION, abort);

        eventually(() -> run("", "status", "--check").exitCode() == 0);
        assertThat(journals().calls()).extracting(Journal.Handled::event).containsExactly("0/1", "0/2");
        assertThat(status().at("/partitions/0/last").asInt())
                .as("nothing was published again")
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void skipPauseAndRewindWorkWithOrWithoutAnInstance(boolean running) throws IOException {
        useAzurite();
        skipPauseAndRewind(running);
    }

    @Test
    @Tag("tools")
    void skipPauseAndRewindWorkOnPostgres() throws IOException {
        usePostgres();
        skipPauseAndRewind(true);
    }

    private void skipPauseAndRewind(boolean running) throws IOException {
        startHub("events:2");
        send(Stream.of("bad"), "events", "--partition", "1", "-p", "poison=yes");
        send(Stream.of("a", "b", "c"), "events", "--partition", "1");
        Map<String, String> patient = Map.of("MILLRACE_FUNCTIONS_JOURNALED_RETRY_MAX_ATTEMPTS", "unlimited");
        Child app = startJournaled(FUNCTION, patient);
        eventually(() -> run("", "status").output().contains("partition 1: Event 0 failed"));
        if (!running) {
            app.terminate();
        }

        assertThat(millrace("pause", FUNCTION, "--yes")).contains("is paused");
        assertThat(millrace("skip", FUNCTION, "--yes")).contains("Event 0 is a dead letter");
        String rewound = millrace("rewind", FUNCTION, "--to", "end", "--yes");
        assertThat(rewound).contains("To undo: millrace rewind journaled --to 0=0,1=1");
        assertThat(status().get("backlog").asInt()).isZero();
        millrace("rewind", FUNCTION, "--to", "0=0,1=1", "--yes");
        assertThat(millrace("status")).contains("(paused)", "backlog 3");
        assertThat(journals().calls()).isEmpty();
        millrace("resume", FUNCTION, "--yes");
        if (!running) {
            startJournaled(FUNCTION, patient);
        }
        awaitNoBacklog();

        assertThat(journals().calls()).extracting(Journal.Handled::event).containsExactly("1/1", "1/2", "1/3");
    }

    @Test
    void statusSaysSoWhenItCannotTell() {
        startHub("events:1");

        assertThat(run("", "status", "--check"))
                .matches(ran -> ran.exitCode() == 2 && ran.output().contains("No app has run"));
    }
}
