package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.internal.Millrace;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Journals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What tests of real processes share: a hub process, a store, apps, and the command line. All of it ends with the test. */
abstract class Deployment {
    static final ObjectMapper JSON = new ObjectMapper();

    /** What a command printed, on both streams. */
    record Ran(int exitCode, String output) {}

    @TempDir
    Path folder;

    String connection;
    String storage;
    Child hub;

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final List<Child> apps = new ArrayList<>();
    private String hubPort = "0";

    @BeforeEach
    void useAFolderStore() {
        storage = "file:" + folder.resolve("storage");
    }

    @AfterEach
    void endEverything() throws Exception {
        apps.forEach(app -> System.out.println("--- " + app.handle().pid() + "\n" + app.output()));
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    <T extends AutoCloseable> T owned(T resource) {
        started.push(resource);
        return resource;
    }

    void useAzurite() {
        storage = owned(Azurite.start()).connectionString();
    }

    /** Starts the hub, or starts it again on the same port and folder. */
    void startHub(String... hubs) {
        List<String> command = new ArrayList<>(List.of(
                Child.inProject("cli/target/millrace-cli.jar"),
                "hub",
                "--dir",
                folder.resolve("hub").toString(),
                "--port",
                hubPort));
        Stream.of(hubs).forEach(spec -> command.addAll(List.of("--hub", spec)));
        command.addFirst("-jar");
        hub = owned(Child.java(Map.of(), command.toArray(String[]::new)));
        Matcher line = hub.awaitLine("^MILLRACE_CONNECTION=(.*localhost:(\\d+);.*)");
        connection = line.group(1);
        hubPort = line.group(2);
    }

    Child startThermostat() {
        return startThermostat(Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage));
    }

    Child startThermostat(Map<String, String> settings) {
        return app(Child.java(
                settings,
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=0",
                "-jar",
                Child.inProject("examples/thermostat/target/quarkus-app/quarkus-run.jar")));
    }

    Child startJournaled(String function, Map<String, String> settings, String... javaOptions) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("JOURNAL_FOLDER", folder.toString());
        return app(JournaledApp.start(function, connection, storage, all, javaOptions));
    }

    Journals journals() {
        return Journal.read(folder);
    }

    Ran run(String input, String... arguments) {
        StringWriter output = new StringWriter();
        PrintWriter both = new PrintWriter(output);
        int exitCode = Millrace.run(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage),
                new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), both, both, false),
                arguments);
        return new Ran(exitCode, output.toString());
    }

    /** Runs a command that must succeed. */
    String millrace(String... arguments) {
        return succeeded(run("", arguments));
    }

    void send(Stream<String> lines, String... arguments) {
        succeeded(run(
                lines.collect(joining("\n")),
                Stream.concat(Stream.of("send"), Stream.of(arguments)).toArray(String[]::new)));
    }

    /** Sends events to the hub {@code events}, under a hundred keys. */
    void sendNumbered(int count, String... options) {
        send(
                IntStream.range(0, count).mapToObj(n -> "{\"key\":" + n % 100 + "}"),
                Stream.concat(Stream.of("events", "--key-field", "key"), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** The first function's status, or a missing node before any app has run. */
    JsonNode status() throws IOException {
        Ran status = run("", "status", "--json");
        return status.exitCode() == 0 ? JSON.readTree(status.output()).at("/functions/0") : JSON.missingNode();
    }

    void awaitNoBacklog() {
        eventually(() -> status().path("backlog").asLong(-1) == 0
                && status().path("hubFault").isNull());
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(250))
                .until(condition);
    }

    /** Owns a process whose output is worth printing. */
    Child app(Child process) {
        apps.add(process);
        return owned(process);
    }

    private static String succeeded(Ran ran) {
        assertThat(ran.exitCode()).as(ran.output()).isZero();
        return ran.output();
    }
}
