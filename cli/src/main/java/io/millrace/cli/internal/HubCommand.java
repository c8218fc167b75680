package io.millrace.cli.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.cli.internal.session.HubList;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.Listeners;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.config.ConfigFile;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the local hub until the process is stopped. An option wins over the config file. */
@Command(name = "hub", description = "Run a local Event Hubs, and print its connection string.")
final class HubCommand extends Subcommand {
    private static final int EMULATOR_PORT = 5672;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Hubs, Capture, throughput and access rules; or the Config.json of Microsoft's emulator.")
    @Nullable
    Path config;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where events are kept (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of(".millrace", "hub");

    @Option(names = "--port", paramLabel = "N", description = "For AMQP; 0 takes a free one (default: 5672).")
    @Nullable
    Integer port;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "For HTTP sends, WebSockets and /metrics (default: a free one).")
    @Nullable
    Integer httpPort;

    @Option(names = "--kafka-port", paramLabel = "N", description = "For Kafka clients (default: none).")
    @Nullable
    Integer kafkaPort;

    @Mixin
    HubList hubs = new HubList();

    @Option(names = "--retention", paramLabel = "DURATION", description = "How long events are kept (default: 7d).")
    @Nullable
    Duration retention;

    @Option(names = "--tls-cert", paramLabel = "PEM", description = "Serve every port over TLS, with this certificate.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "The certificate's private key.")
    @Nullable
    Path key;

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        HubOptions options = options(session);
        try (LocalHub hub = LocalHub.start(folder, hubs.partitionsByHub(), options)) {
            if (hub.hubNames().isEmpty()) {
                throw new IllegalArgumentException(folder + " holds no hub yet. Name one, as in --hub readings:4.");
            }
            String host = options.listeners().host();
            terminal.err()
                    .printf(
                            "Serving %s from %s. HTTP sends go to http%s://%s:%s/HUB/messages.%n",
                            String.join(", ", hub.hubNames()),
                            folder,
                            options.listeners().tls().isEmpty() ? "" : "s",
                            host,
                            Integer.toString(hub.httpPort()));
            hub.kafkaPort()
                    .ifPresent(kafka -> terminal.err().println("Kafka clients connect to " + host + ":" + kafka + "."));
            terminal.out().println("MILLRACE_CONNECTION=" + hub.connectionString());
            // A signal ends the process. Nothing needs closing first, since the log survives even SIGKILL.
            Thread.currentThread().join();
            return 0;
        }
    }

    private HubOptions options(Session session) throws IOException {
        HubOptions defaults = HubOptions.DEFAULTS.withPort(EMULATOR_PORT);
        HubOptions file = config == null ? defaults : ConfigFile.read(config, defaults, session.settings());
        Listeners listeners = file.listeners();
        HubOptions options = file.withRetention(requireNonNullElse(retention, file.retention()))
                .with(listeners.withPorts(
                        requireNonNullElse(port, listeners.port()),
                        requireNonNullElse(httpPort, listeners.httpPort()),
                        kafkaPort == null ? listeners.kafkaPort() : OptionalInt.of(kafkaPort)));
        if (certificate != null && key != null) {
            return options.withTls(
                    new PemKeyCertOptions().setCertPath(certificate.toString()).setKeyPath(key.toString()));
        }
        if (certificate != null || key != null) {
            throw new IllegalArgumentException("TLS needs both --tls-cert and --tls-key.");
        }
        return options;
    }
}
