package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.access.internal.Settings;
import io.millrace.cli.internal.Millrace;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.host.internal.env.Timings;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Journals;
import io.millrace.testing.internal.Postgres;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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

    /** Further variables for the command line. */
    final Map<String, String> variables = new HashMap<>();

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final List<Child> apps = new ArrayList<>();
    private String hubPort = "0";
    private String providers = "";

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

    /** Apps without {@code millrace-jdbc} get it as any other provider would be given. */
    Postgres usePostgres() throws IOException {
        Postgres database = owned(new Postgres(folder));
        storage = database.url();
        try (Stream<Path> jars = Files.list(Path.of(Child.inProject("cli/target/lib")))) {
            providers = jars.map(Path::toString)
                    .filter(jar -> jar.matches(".*/(millrace-jdbc|postgresql|agroal)-[^/]*"))
                    .collect(joining(File.pathSeparator));
        }
        return database;
    }

    /** Starts the hub, or starts it again on the same port and folder. */
    void startHub(String... hubs) {
        startHub(Stream.of(hubs).flatMap(spec -> Stream.of("--hub", spec)));
    }

    /** The same from a config file. */
    void startHubFrom(String config) throws IOException {
        startHub(Stream.of(
                "--config",
                Files.writeString(folder.resolve("hub.json"), config).toString()));
    }

    int httpPort() {
        return Integer.parseInt(
                hub.awaitLine("HTTP sends go to \\w+://localhost:(\\d+)").group(1));
    }

    int kafkaPort() {
        return Integer.parseInt(
                hub.awaitLine("Kafka clients connect to localhost:(\\d+)").group(1));
    }

    private void startHub(Stream<String> options) {
        List<String> command = new ArrayList<>(List.of(
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "hub",
                "--dir",
                folder.resolve("hub").toString(),
                "--port",
                hubPort));
        options.forEach(command::add);
        hub = owned(Child.java(Map.of(), command.toArray(String[]::new)));
        Matcher line = hub.awaitLine("^MILLRACE_CONNECTION=(.*localhost:(\\d+);.*)");
        connection = line.group(1);
        hubPort = line.group(2);
    }

    Child startThermostat() {
        return startThermostat(Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage));
    }

    Child startThermostat(Map<String, String> settings) {
        return start("examples/thermostat", settings);
    }

    /** Starts a module's app on the test's hub and store, with further variables. */
    Child startApp(String module, Map<String, String> more) {
        Map<String, String> settings =
                new HashMap<>(Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage));
        settings.putAll(more);
        return start(module, settings);
    }

    /** Starts one function of the bindings' app. */
    Child startBound(String function, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put(Settings.variable("millrace.functions." + function + ".enabled"), "true");
        return startApp("testing/apps/bindings", settings);
    }

    static String jarOf(String module) {
        return Child.inProject(module + "/target/quarkus-app/quarkus-run.jar");
    }

    static Path unpackedArchive() throws IOException {
        try (Stream<Path> files = Files.find(
                Path.of(Child.inProject("deploy/distribution/target")),
                3,
                (path, attributes) -> path.endsWith("libexec"))) {
            return files.findFirst().orElseThrow().getParent();
        }
    }

    static int portOf(Child app) {
        return Integer.parseInt(
                app.awaitLine("Listening on: http://[\\d.]+:(\\d+)").group(1));
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The bodies that a hub holds. */
    List<String> tail(String hubName) {
        return millrace("tail", hubName, "--group", "tail", "--no-follow")
                .lines()
                .toList();
    }

    private Child start(String module, Map<String, String> settings) {
        return app(
                Child.java(settings, "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-jar", jarOf(module)));
    }

    Child startJournaled(String function, Map<String, String> settings, String... javaOptions) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("JOURNAL_FOLDER", folder.toString());
        all.put("MILLRACE_STORAGE_PROVIDERS", providers);
        return app(JournaledApp.start(function, connection, storage, all, javaOptions));
    }

    Journals journals() {
        return Journal.read(folder);
    }

    Ran run(String input, String... arguments) {
        StringWriter output = new StringWriter();
        PrintWriter both = new PrintWriter(output);
        Map<String, String> environment =
                new HashMap<>(Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage));
        environment.put(Timings.QUICK_VARIABLE, "true");
        environment.putAll(variables);
        int exitCode = Millrace.run(
                environment,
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

    /** Readings that each raise an alert, numbered by their time. */
    static Stream<String> hotReadings(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> "{\"sensor\":\"s-%d\",\"at\":\"%s\",\"value\":91.0}"
                        .formatted(n % 40, Instant.ofEpochSecond(n)));
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(Long.getLong("patience", 180)))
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
