package io.millrace.eventhub.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.quarkus.deployment.builditem.Startable;
import io.quarkus.deployment.util.FileUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A local hub in the build's process, with a folder for checkpoints beside it. */
final class LocalHubService implements Startable {
    private final Path parent;
    private final boolean keepEvents;
    private final Map<String, Integer> hubs;
    private final int port;
    private @Nullable Path folder;
    private @Nullable LocalHub hub;

    LocalHubService(Path parent, boolean keepEvents, Map<String, Integer> hubs, int port) {
        this.parent = parent.toAbsolutePath();
        this.keepEvents = keepEvents;
        this.hubs = hubs;
        this.port = port;
    }

    @Override
    public void start() {
        try {
            folder = keepEvents ? parent : Files.createTempDirectory(Files.createDirectories(parent), "run-");
            hub = LocalHub.start(folder.resolve("hub"), hubs, HubOptions.DEFAULTS.withPort(port));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The connection string is not logged whole, though this key is no secret, so that no log ever seems to hold
        // one.
        System.getLogger("io.millrace.hub")
                .log(
                        Level.INFO,
                        "The local hub has %s on port %s. For the command line: source %s"
                                .formatted(
                                        String.join(", ", hubs.keySet()),
                                        Integer.toString(hub.port()),
                                        writeSettings(folder)));
    }

    @Override
    public String getConnectionInfo() {
        return requireNonNull(hub).connectionString();
    }

    @Override
    public @Nullable String getContainerId() {
        return null;
    }

    String storage() {
        return "file:" + requireNonNull(folder).resolve("storage");
    }

    @Override
    public void close() throws IOException {
        if (hub != null) {
            hub.close();
        }
        if (folder != null && !keepEvents) {
            FileUtil.deleteDirectory(folder);
        }
    }

    private Path writeSettings(Path into) {
        try {
            return Files.writeString(
                    into.resolve("env"),
                    "export MILLRACE_CONNECTION='%s'\nexport MILLRACE_STORAGE='%s'\n"
                            .formatted(getConnectionInfo(), storage().replace("'", "'\\''")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
