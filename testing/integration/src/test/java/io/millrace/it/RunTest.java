package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code millrace run}, with real processes. */
class RunTest extends Deployment {
    private Child runner;

    @Test
    void instancesGoFromNoneToOneForEachPartitionWithWorkAndBackWithNothingRepeated() throws IOException {
        startRunner();
        eventually(() -> runner.output().contains("0 instances")
                && runner.handle().children().findAny().isEmpty());

        Stream.of("0", "1")
                .forEach(partition ->
                        send(Collections.nCopies(1000, "event").stream(), "events", "--partition", partition));
        eventually(() -> new HashSet<>(journals().workers().values()).size() == 2);
        assertThat(wantedCounts()).containsOnly(0, 1, 2);
        Stream.of("0", "1", "2", "3")
                .forEach(partition ->
                        send(Collections.nCopies(1500, "event").stream(), "events", "--partition", partition));
        eventually(() -> wantedCounts().getLast() == 0
                && runner.handle().children().findAny().isEmpty());

        assertThat(wantedCounts()).contains(4);
        assertThat(journals().distinctEvents()).isEqualTo(8000);
        assertThat(journals().duplicates()).isZero();
        assertThat(millrace("status")).contains("the scaler wanted 0 instances: There is nothing to do");
        assertThat(runner.lines()).anyMatch(line -> line.matches("\\[2] .*journaled reads.*"));
    }

    @Test
    void noInstanceOutlivesARunnerThatIsKilled() {
        startRunner("--min", "2");
        runner.awaitLine("\\[2] .*journaled reads");
        List<ProcessHandle> instances = runner.handle().children().toList();

        runner.signal("KILL");

        assertThat(instances).hasSize(2);
        eventually(() -> instances.stream().allMatch(Child::hasEnded));
    }

    private void startRunner(String... options) {
        List<String> command = new ArrayList<>(List.of(
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "run",
                Child.inProject("testing/apps/plain/target/quarkus-app/quarkus-run.jar"),
                "--dir",
                folder.resolve("hub").toString(),
                "--port",
                "0",
                "--idle-time",
                "6s",
                "--catch-up-time",
                "10s"));
        command.addAll(List.of(options));
        runner = app(Child.java(
                Map.of(
                        "MILLRACE_STORAGE",
                        storage,
                        "JOURNAL_FOLDER",
                        folder.toString(),
                        "JOURNAL_CALL_TIME",
                        "0ms",
                        "MILLRACE_FUNCTIONS_JOURNALED_ENABLED",
                        "true",
                        "MILLRACE_FUNCTIONS_JOURNALED_RATE_LIMIT",
                        "40"),
                command.toArray(String[]::new)));
        connection = runner.awaitLine("^MILLRACE_CONNECTION=(.*)").group(1);
        runner.awaitLine("The console is at");
    }

    private List<Integer> wantedCounts() {
        return Pattern.compile("\\[scaler] (\\d+) instance")
                .matcher(runner.output())
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
    }
}
