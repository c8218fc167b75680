package io.millrace.cli.internal.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.cli.internal.events.HubReader;
import io.millrace.cli.internal.events.Publisher;
import io.millrace.cli.internal.session.Installation;
import io.millrace.cli.internal.session.PackagedApp;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.client.internal.HubClient;
import io.millrace.host.internal.view.AppView;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.scaler.internal.Scaler;
import io.millrace.scaler.internal.view.Snapshot;
import io.millrace.source.internal.HubEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Runs the thermostat example on a local hub of its own, through one burst: from no instance to several, and back to none. */
@Command(name = "demo", description = "Watch the example function scale from zero and back under a burst of events.")
public final class DemoCommand extends Subcommand {
    private static final int PARTITIONS = 4;
    private static final int SENSORS = 40;
    private static final int BURST_ROUNDS = 8;
    private static final int READINGS_PER_ROUND = 3000;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** As a database's quota for each client would be. Two cores alone would leave nothing for a second instance to add. */
    private static final int EVENTS_PER_INSTANCE = 250;

    private final RandomGenerator random = new Random(1);
    private final Instant began = Instant.now();

    private final Set<String> distinctAlerts = new HashSet<>();
    private volatile String lastLogLine = "nothing";
    private long readings;
    private long handled;
    private long hotReadings;
    private long alerts;
    private int rounds;

    @Override
    protected int run(Session caller, Terminal terminal) throws IOException, InterruptedException {
        Path jar = Installation.home().resolve("demo/quarkus-run.jar");
        Path folder = Files.createTempDirectory("millrace-demo-");
        ScalerOptions options = new ScalerOptions(true);
        options.port = 0;
        options.idleTime = Duration.ofSeconds(8);
        terminal.out()
                .printf(
                        "The Thermostat function raises an alert for each reading above 90. Here, one instance may handle %d a second.%n",
                        EVENTS_PER_INSTANCE);
        try (Session own = caller.with(environment(caller, folder));
                LocalRun run = new LocalRun(
                        own,
                        new PackagedApp(jar),
                        options,
                        folder.resolve("hub"),
                        Map.of("readings", PARTITIONS),
                        HubOptions.DEFAULTS,
                        line -> terminal.out().println("       scaler: " + line),
                        line -> lastLogLine = line)) {
            play(run, terminal);
            boolean exact = report(terminal);
            if (terminal.interactive()) {
                terminal.out().println("The console stays open until you press Ctrl-C.");
                Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
                run.scaler.run(Duration.between(began, Instant.now()));
            }
            return exact ? 0 : 1;
        } finally {
            delete(folder);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException leftToTheSystem) {
            // It is among the temporary files.
        }
    }

    /** Gives whether each reading was handled once. */
    private boolean report(Terminal terminal) {

        terminal.out()
                .printf(
                        Locale.ROOT,
                        "Done: %,d readings sent, %,d handled. %,d were above 90, and %,d alerts left, %,d of them twice.%n",
                        readings,
                        handled,
                        hotReadings,
                        alerts,
                        alerts - distinctAlerts.size());
        return handled == readings && alerts == hotReadings;
    }

    /** The caller's own settings could lead the demo to a real hub or store. */
    private static Map<String, String> environment(Session caller, Path folder) {
        Map<String, String> environment = new HashMap<>(caller.environment());
        environment.keySet().removeIf(name -> name.startsWith("MILLRACE_"));
        environment.put("MILLRACE_STORAGE", "file:" + folder.resolve("storage"));
        environment.put("MILLRACE_FUNCTIONS_CHECK_RATE_LIMIT", Integer.toString(EVENTS_PER_INSTANCE));
        return environment;
    }

    private void play(LocalRun run, Terminal terminal) throws InterruptedException {
        HubClient client = run.session.client("");
        try (HubReader alertReader =
                new HubReader(run.session.loop(), client, "alerts", "$Default", HubReader.From.START, true)) {
            do {
                round(run.scaler, alertReader, terminal);
            } while (!atRest(run.scaler.snapshot()));
            terminal.out().println("A burst of readings arrives.");
            Publisher publisher = new Publisher(client, "readings", null);
            for (int i = 0; i < BURST_ROUNDS || !atRest(run.scaler.snapshot()); i++) {
                if (i < BURST_ROUNDS) {
                    sendReadings(publisher);
                }
                round(run.scaler, alertReader, terminal);
            }
        }
    }

    private void round(Scaler scaler, HubReader alertReader, Terminal terminal) throws InterruptedException {
        Instant start = Instant.now();
        Duration elapsed = Duration.between(began, start);
        if (elapsed.compareTo(PATIENCE) > 0) {
            throw new IllegalStateException("The demo did not come to an end. The example last said: " + lastLogLine);
        }
        scaler.round(elapsed, start);
        AppView app = scaler.observer().view();
        handled = app.functions().stream()
                .flatMap(function -> function.partitions().stream())
                .mapToLong(partition -> partition.finished() + 1)
                .sum();
        while (Instant.now().isBefore(start.plus(Scaler.ROUND))) {
            for (HubEvent alert : alertReader.next(Duration.ofMillis(100))) {
                alerts++;
                distinctAlerts.add(new String(alert.body(), UTF_8));
            }
        }
        if (readings > 0 && rounds++ % 2 == 0) {
            terminal.out()
                    .printf(
                            Locale.ROOT,
                            "%3d s  instances %-4s  %,6d readings in  %,6d handled  %,5d alerts out%n",
                            elapsed.toSeconds(),
                            app.hosts().isEmpty() ? "-" : "#".repeat(app.hosts().size()),
                            readings,
                            handled,
                            alerts);
        }
    }

    private static boolean atRest(Snapshot snapshot) {
        return snapshot.wanted().equals(OptionalInt.of(0))
                && !snapshot.functions().isEmpty()
                && snapshot.functions().getFirst().sample().hosts().isEmpty();
    }

    private void sendReadings(Publisher publisher) {
        for (int i = 0; i < READINGS_PER_ROUND; i++) {
            String sensor = "sensor-" + readings % SENSORS;
            double value = Math.round(random.nextGaussian(750, 90)) / 10.0;
            hotReadings += value > 90 ? 1 : 0;
            String json = "{\"sensor\":\"%s\",\"at\":\"%s\",\"value\":%s}"
                    .formatted(sensor, began.plusMillis(readings++), value);
            publisher.add(sensor, EventEncoder.event(sensor, json.getBytes(UTF_8), null, Map.of()));
        }
        publisher.flush();
    }
}
