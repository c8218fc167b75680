package io.millrace.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.cli.internal.events.HubReader;
import io.millrace.cli.internal.events.Publisher;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.processor.internal.partition.HubEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Runs the thermostat example on a local hub of its own, and shows what goes in and what comes out. */
@Command(
        name = "demo",
        description = "Run the example function on a local hub, and watch readings arrive and alerts leave.")
final class DemoCommand extends Subcommand {
    private static final int SENSORS = 20;
    private static final int ROUNDS = 8;
    private static final int READINGS_PER_ROUND = 2500;
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final RandomGenerator random = new Random(1);
    private long readings;
    private long hotReadings;
    private long alerts;
    private String latestAlert = "";

    @Override
    protected int run(Session session, Terminal terminal) throws Exception {
        Path folder = Files.createTempDirectory("millrace-demo-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
        try (LocalHub hub =
                LocalHub.start(folder.resolve("hub"), Map.of("readings", 8, "alerts", 4), HubOptions.DEFAULTS)) {
            terminal.out()
                    .println(
                            "A local hub is up. Starting the Thermostat function, which raises an alert for each reading above 90.");
            Process app = startExample(hub, folder);
            HubClient client = new HubClient(
                    session.loop(),
                    ConnectionString.parse("The local hub's connection", hub.connectionString()),
                    ClientOptions.named("demo"));
            try (HubReader alertReader =
                    new HubReader(session.loop(), client, "alerts", "$Default", HubReader.From.START, true)) {
                Publisher publisher = new Publisher(client, "readings", null);
                for (int round = 0; round < ROUNDS; round++) {
                    sendReadings(publisher);
                    watch(alertReader, app, folder);
                    terminal.out()
                            .printf(
                                    Locale.ROOT,
                                    "%,7d readings in  ->  %,5d alerts out   %s%n",
                                    readings,
                                    alerts,
                                    latestAlert);
                }
            } finally {
                app.destroy();
                app.waitFor();
            }
        }
        terminal.out()
                .printf(
                        "Done: %s arrived, %,d were above 90, and %s left.%n",
                        Terminal.count(readings, "reading"), hotReadings, Terminal.count(alerts, "alert"));
        return alerts == hotReadings ? 0 : 1;
    }

    private static Process startExample(LocalHub hub, Path folder) throws IOException {
        Path jar =
                Path.of(System.getProperty("checkout", "."), "examples/thermostat/target/quarkus-app/quarkus-run.jar");
        if (!Files.exists(jar)) {
            throw new IllegalStateException(
                    "The example has not been built. Run 'bin/millrace demo' in a checkout, which builds it.");
        }
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", jar.toString());
        // The caller's own settings could lead the demo to a real hub or store.
        command.environment().keySet().removeIf(name -> name.startsWith("MILLRACE_"));
        command.environment()
                .putAll(Map.of(
                        "MILLRACE_CONNECTION",
                        hub.connectionString(),
                        "MILLRACE_STORAGE",
                        "file:" + folder.resolve("storage"),
                        "QUARKUS_HTTP_HOST",
                        "127.0.0.1",
                        "QUARKUS_HTTP_PORT",
                        "0"));
        Process app = command.redirectErrorStream(true)
                .redirectOutput(folder.resolve("app.log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(app::destroyForcibly));
        return app;
    }

    private void sendReadings(Publisher publisher) {
        for (int i = 0; i < READINGS_PER_ROUND; i++) {
            String sensor = "sensor-" + readings++ % SENSORS;
            double value = Math.round(random.nextGaussian(750, 90)) / 10.0;
            hotReadings += value > 90 ? 1 : 0;
            String json = "{\"sensor\":\"%s\",\"at\":\"%s\",\"value\":%s}"
                    .formatted(sensor, Instant.now().truncatedTo(ChronoUnit.SECONDS), value);
            publisher.add(sensor, EventEncoder.event(sensor, json.getBytes(UTF_8), null, Map.of()));
        }
        publisher.flush();
    }

    /** Counts alerts for a round, or for longer while some are still due. */
    private void watch(HubReader alertReader, Process app, Path folder) throws IOException, InterruptedException {
        Instant began = Instant.now();
        while (alerts < hotReadings || Instant.now().isBefore(began.plus(ROUND))) {
            if (!app.isAlive() || Instant.now().isAfter(began.plus(PATIENCE))) {
                List<String> log = Files.readAllLines(folder.resolve("app.log"));
                throw new IllegalStateException("The example raised too few alerts. It last said: "
                        + (log.isEmpty() ? "nothing" : log.getLast()));
            }
            for (HubEvent alert : alertReader.next(Duration.ofMillis(100))) {
                alerts++;
                latestAlert = new String(alert.body(), UTF_8);
            }
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException stillInUse) {
            // It is in the system's temporary folder, which is cleared anyway.
        }
    }
}
