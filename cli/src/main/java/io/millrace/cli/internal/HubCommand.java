package io.millrace.cli.internal;

import io.millrace.cli.internal.session.HubList;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the local hub until the process is stopped. */
@Command(name = "hub", description = "Run a local Event Hubs on loopback, and print its connection string.")
final class HubCommand extends Subcommand {

    @Option(names = "--dir", paramLabel = "DIR", description = "Where events are kept (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of(".millrace", "hub");

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "For AMQP; 0 takes a free one (default: ${DEFAULT-VALUE}).")
    int port = 5672;

    @Option(names = "--http-port", paramLabel = "N", description = "For the HTTP send API (default: a free one).")
    int httpPort;

    @Mixin
    HubList hubs = new HubList();

    @Option(names = "--retention", paramLabel = "DURATION", description = "How long events are kept (default: 7d).")
    Duration retention = HubOptions.DEFAULTS.retention();

    @Option(
            names = "--tls-cert",
            paramLabel = "PEM",
            description = "Serve both ports over TLS, with this certificate for localhost.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "The certificate's private key.")
    @Nullable
    Path key;

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        try (LocalHub hub = LocalHub.start(
                folder,
                hubs.partitionsByHub(),
                new HubOptions(port, httpPort, tls(), retention, InstantSource.system()))) {
            if (hub.hubNames().isEmpty()) {
                throw new IllegalArgumentException(folder + " holds no hub yet. Name one, as in --hub readings:4.");
            }
            terminal.err()
                    .printf(
                            "Serving %s from %s. HTTP sends go to http%s://localhost:%s/HUB/messages.%n",
                            String.join(", ", hub.hubNames()),
                            folder,
                            certificate == null ? "" : "s",
                            Integer.toString(hub.httpPort()));
            terminal.out().println("MILLRACE_CONNECTION=" + hub.connectionString());
            // A signal ends the process. Nothing needs closing first, since the log survives even SIGKILL.
            Thread.currentThread().join();
            return 0;
        }
    }

    private Optional<KeyCertOptions> tls() {
        if (certificate != null && key != null) {
            return Optional.of(
                    new PemKeyCertOptions().setCertPath(certificate.toString()).setKeyPath(key.toString()));
        }
        if (certificate != null || key != null) {
            throw new IllegalArgumentException("TLS needs both --tls-cert and --tls-key.");
        }
        return Optional.empty();
    }
}
