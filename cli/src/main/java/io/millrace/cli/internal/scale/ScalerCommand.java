package io.millrace.cli.internal.scale;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.scaler.internal.targets.Kubernetes;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a scaler in a cluster until the process is stopped. */
@Command(
        name = "scaler",
        description = "Scale a Kubernetes Deployment by its backlog, or serve the wanted count to KEDA.")
public final class ScalerCommand extends Subcommand {
    @ArgGroup(multiplicity = "1")
    Mode mode = new Mode();

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "Of the Deployment and the Lease (default: the service account's own).")
    String namespace = "";

    @Option(
            names = "--lease",
            paramLabel = "NAME",
            description =
                    "The Lease by which scalers choose one to act (default: DEPLOYMENT-scaler; with --keda none, for a single scaler).")
    @Nullable
    String lease;

    @Option(
            names = "--app-version",
            paramLabel = "TEXT",
            description = "With --keda: any text that changes with each deploy, so that a new version is started once.")
    @Nullable
    String version;

    @Option(
            names = "--training-run",
            hidden = true,
            description = "Exit after one round, so that the JVM can record an AOT cache.")
    boolean trainingRun;

    @Mixin
    ScalerOptions options = new ScalerOptions(false);

    static final class Mode {
        @Option(
                names = "--deployment",
                paramLabel = "NAME",
                required = true,
                description = "Set this Deployment's replicas.")
        @Nullable
        String deployment;

        @Option(names = "--keda", required = true, description = "Set nothing, and only serve the count at /instances.")
        boolean keda;
    }

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        String deployment = mode.deployment;
        String leaseName = lease != null || deployment == null ? lease : deployment + "-scaler";
        Target external = Target.external(Optional.ofNullable(version));
        if (trainingRun) {
            // It asks nothing of the cluster, but loads what doing so takes.
            new Kubernetes("training").close();
            options.open(session, external, Leadership.ALWAYS, terminal.out()::println)
                    .round(Duration.ZERO, Instant.now());
            return 0;
        }
        if (leaseName == null) {
            options.open(session, external, Leadership.ALWAYS, terminal.out()::println)
                    .run();
            return 0;
        }
        try (Kubernetes cluster = new Kubernetes(namespace)) {
            String holder = session.settings().get("HOSTNAME").orElse("scaler") + "-" + UUID.randomUUID();
            options.open(
                            session,
                            deployment == null ? external : cluster.deployment(deployment),
                            cluster.lease(leaseName, holder),
                            terminal.out()::println)
                    .run();
            return 0;
        }
    }
}
