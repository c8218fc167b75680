package io.millrace.eventhub.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.access.internal.Settings;
import io.millrace.functions.internal.AppSettings;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.config.ConfigFile;
import io.millrace.store.internal.Stores;
import io.quarkus.bootstrap.classloading.QuarkusClassLoader;
import io.quarkus.deployment.util.FileUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A local hub in the build's process, with a folder for checkpoints beside it. A test's are its own, and end with it. */
final class LocalHubService {
    private final Path folder;
    private final boolean forTests;
    private Map<String, Integer> served = Map.of();
    private @Nullable LocalHub hub;
    private @Nullable DevConsole console;

    LocalHubService(Path buildFolder, boolean forTests) throws IOException {
        this.forTests = forTests;
        this.folder = (forTests ? Files.createTempDirectory("millrace-test-") : buildFolder.resolve("millrace-dev"))
                .toAbsolutePath();
    }

    /** Returns the connection string, which stays the same when a live reload adds a hub. */
    String serve(Map<String, Integer> hubs, LocalHubConfig config) throws IOException {
        if (hub != null && hubs.equals(served)) {
            return hub.connectionString();
        }
        int samePort = hub == null ? config.port() : hub.port();
        stopHub();
        HubOptions options = config.config().isEmpty()
                ? HubOptions.DEFAULTS
                : ConfigFile.read(
                        config.config().get(),
                        HubOptions.DEFAULTS,
                        AppSettings.CURRENT.or(Settings.of(Map.of(Stores.SETTING, storage()))));
        if (options.listeners().kafkaPort().isPresent()
                && !QuarkusClassLoader.isClassPresentAtRuntime("org.apache.kafka.clients.producer.Producer")) {

            options = options.with(options.listeners()
                    .withPorts(options.listeners().port(), options.listeners().httpPort(), OptionalInt.empty()));
            System.getLogger("io.millrace.hub")
                    .log(
                            Level.WARNING,
                            "The Kafka endpoint is off, since the app has no Kafka client. 'millrace hub' always has it.");
        }
        Map<String, Integer> further = new HashMap<>(hubs);
        further.keySet().removeIf(options.hubs()::containsKey);
        hub = LocalHub.start(folder.resolve("hub"), further, samePort == 0 ? options : options.withPort(samePort));
        served = hubs;
        Path settings = Files.writeString(
                folder.resolve("env"),
                "export MILLRACE_CONNECTION='%s'\nexport MILLRACE_STORAGE='%s'\n"
                        .formatted(hub.connectionString(), storage().replace("'", "'\\''")));
        System.getLogger("io.millrace.hub")
                .log(
                        Level.INFO,
                        "The local hub has %s. To use the command line on it: source %s"
                                .formatted(String.join(", ", hubs.keySet()), settings));
        return hub.connectionString();
    }

    /** The console's address, which stays the same through live reloads. */
    String console() throws IOException {
        if (console == null) {
            console = new DevConsole(requireNonNull(hub).connectionString(), storage());
        }
        return console.address();
    }

    String storage() {
        return "file:" + folder.resolve("storage");
    }

    void close() {
        Optional.ofNullable(console).ifPresent(DevConsole::close);
        try {
            stopHub();
            if (forTests) {
                FileUtil.deleteDirectory(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void stopHub() throws IOException {
        if (hub != null) {
            hub.close();
            hub = null;
        }
    }
}
