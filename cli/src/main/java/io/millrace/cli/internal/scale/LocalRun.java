package io.millrace.cli.internal.scale;

import io.millrace.cli.internal.scale.AppJar.NamedHub;
import io.millrace.cli.internal.session.HubList;
import io.millrace.cli.internal.session.Session;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.scaler.internal.Scaler;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An app on this machine: a local hub for each connection that is not set, a scaler, and instances as processes. */
final class LocalRun implements AutoCloseable {
    /** With the settings that the instances have. */
    final Session session;

    final Scaler scaler;

    private final Processes processes;
    private final @Nullable LocalHub hub;

    /** {@code folder} is for the local hub's events. */
    LocalRun(
            Session caller,
            AppJar app,
            ScalerOptions options,
            Path folder,
            Map<String, Integer> givenHubs,
            Consumer<String> scalerLog,
            Consumer<String> appLog)
            throws IOException {
        List<NamedHub> local = app.hubs(caller.environment()).stream()
                .filter(named -> caller.setting(Session.connectionVariable(named.connection()))
                        .isEmpty())
                .toList();
        Map<String, String> environment = new HashMap<>(caller.environment());
        hub = local.isEmpty() ? null : startHub(folder, local, givenHubs);
        if (hub != null) {
            String connection = hub.connectionString();
            local.forEach(named -> environment.put(Session.connectionVariable(named.connection()), connection));
            caller.terminal().out().println("MILLRACE_CONNECTION=" + connection);
        }
        session = caller.with(environment);
        processes = new Processes(app.command(), environment, app.version(), appLog, InstantSource.system());
        scaler = options.open(session, processes, Leadership.ALWAYS, scalerLog);
        // On a signal the instances hand over first, while the hub that their outputs go to is still there.
        Runtime.getRuntime().addShutdownHook(new Thread(processes::close));
    }

    @Override
    public void close() throws IOException {
        processes.close();
        session.close();
        if (hub != null) {
            hub.close();
        }
    }

    private static LocalHub startHub(Path folder, List<NamedHub> named, Map<String, Integer> given) throws IOException {
        Map<String, Integer> hubs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        hubs.putAll(given);
        named.stream()
                .map(NamedHub::hub)
                .filter(name -> !name.isEmpty() && !LocalHub.exists(folder, name))
                .forEach(name -> hubs.putIfAbsent(name, HubList.DEFAULT_PARTITIONS));
        return LocalHub.start(folder, hubs, HubOptions.DEFAULTS);
    }
}
