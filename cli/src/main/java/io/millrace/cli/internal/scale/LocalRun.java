package io.millrace.cli.internal.scale;

import io.millrace.access.internal.Settings;
import io.millrace.cli.internal.session.HubList;
import io.millrace.cli.internal.session.PackagedApp;
import io.millrace.cli.internal.session.Session;
import io.millrace.common.internal.Failures;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.scaler.internal.Scaler;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Processes;
import io.millrace.spi.Binding;
import io.millrace.store.internal.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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
            PackagedApp app,
            ScalerOptions options,
            Path folder,
            Map<String, Integer> givenHubs,
            HubOptions hubOptions,
            Consumer<String> scalerLog,
            Consumer<String> appLog)
            throws IOException, InterruptedException {
        // It connects to nothing, so it needs no closing.
        Session before = app.session(caller);
        Settings settings = before.settings();
        Map<String, List<String>> local = before.app()
                .hubs()
                .filter(named -> settings.get(Settings.connection(settings.fill(named.connection())))
                        .isEmpty())
                .collect(Collectors.groupingBy(
                        named -> settings.fill(named.connection()),
                        Collectors.mapping(named -> settings.fill(named.hub()), Collectors.toList())));
        Map<String, String> environment = new HashMap<>(before.environment());
        hub = local.isEmpty() ? null : startHub(folder, local.values(), givenHubs, hubOptions);
        if (hub != null) {
            String connection = hub.connectionString();
            local.keySet().forEach(name -> environment.put(Settings.variable(Settings.connection(name)), connection));
            caller.terminal().out().println("MILLRACE_CONNECTION=" + connection);
            hub.kafkaPort()
                    .ifPresent(port ->
                            caller.terminal().out().println("Kafka clients connect to localhost:" + port + "."));
        }
        for (Binding binding : before.app().others()) {
            if (AppDescription.needsAFolder(binding, Settings.of(environment).or(settings))) {
                String name = settings.fill(binding.attribute("connection"));
                environment.put(Settings.variable(Settings.connection(name)), Stores.LOCAL_DEFAULT);
                caller.terminal()
                        .out()
                        .println("The connection " + Failures.oneLine(name) + " is not set, so " + Stores.LOCAL_DEFAULT
                                + " stands in for it.");
            }
        }
        session = before.with(environment);
        processes = new Processes(app.command(), environment, app.version(), appLog, InstantSource.system());
        if (hasHttpFunctions()) {
            processes.giveEachAFunctionPort();
        }
        scaler = options.open(session, processes, Leadership.ALWAYS, scalerLog);
        // On a signal the instances hand over first, while the hub that their outputs go to is still there.
        Runtime.getRuntime().addShutdownHook(new Thread(processes::close));
    }

    /** Passes requests for HTTP functions to the instances, if the app has any such. */
    void relayRequests(String address, int port) throws IOException {
        if (hasHttpFunctions()) {
            int listening = new RequestRelay(session.loop().vertx(), processes::functionPorts).listen(address, port);
            session.terminal().out().println("HTTP functions are at http://" + address + ":" + listening);
        }
    }

    private boolean hasHttpFunctions() {
        return session.app().others().stream()
                .anyMatch(binding -> binding.kind().equals("http"));
    }

    @Override
    public void close() throws IOException {
        processes.close();
        session.close();
        if (hub != null) {
            hub.close();
        }
    }

    private static LocalHub startHub(
            Path folder, Collection<List<String>> named, Map<String, Integer> given, HubOptions options)
            throws IOException {
        Map<String, Integer> hubs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        hubs.putAll(given);
        named.stream()
                .flatMap(List::stream)
                .filter(name -> !name.isEmpty()
                        && !name.contains("{")
                        && !options.hubs().containsKey(name)
                        && !LocalHub.exists(folder, name))
                .forEach(name -> hubs.putIfAbsent(name, HubList.DEFAULT_PARTITIONS));
        return LocalHub.start(folder, hubs, options);
    }
}
