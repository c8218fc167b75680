package io.millrace.cli.internal.scale;

import io.millrace.cli.internal.session.HubList;
import io.millrace.cli.internal.session.PackagedApp;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs an app on this machine until the process is stopped. */
@Command(
        name = "run",
        description =
                "Run a packaged app here, scaled from zero by its backlog, with a local hub unless a connection is set.")
public final class RunCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "APP",
            description = "Usually target/quarkus-app/quarkus-run.jar, or target/azure-functions/APP.")
    Path jar = Path.of("");

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where the local hub keeps events (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of(".millrace", "hub");

    @Option(
            names = "--hub-config",
            paramLabel = "FILE",
            description = "A config file for the local hub, as 'millrace hub --config' takes.")
    @Nullable
    Path hubConfig;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "For an app's HTTP functions; 0 takes a free one (default: ${DEFAULT-VALUE}).")
    int httpPort = 7071;

    @Mixin
    HubList hubs = new HubList();

    @Mixin
    ScalerOptions options = new ScalerOptions(true);

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        try (LocalRun run = new LocalRun(
                session,
                new PackagedApp(jar),
                options,
                folder,
                hubs.partitionsByHub(),
                hubConfig == null
                        ? HubOptions.DEFAULTS
                        : ConfigFile.read(hubConfig, HubOptions.DEFAULTS, session.settings()),
                line -> terminal.out().println("[scaler] " + line),
                terminal.out()::println)) {
            run.relayRequests(options.address, httpPort);
            run.scaler.run();
            return 0;
        }
    }
}
