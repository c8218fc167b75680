package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.testing.internal.Certificate;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Tunnel;
import io.vertx.core.net.PfxOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** A hub, and the way to start each side's process against it with the same heap. */
final class Stage implements AutoCloseable {
    static final int PARTITIONS = 8;
    private static final String HEAP = "-Xmx1g";

    enum Link {
        PLAIN,
        TLS,
        /** TLS, with a round trip of 2 ms for reading, and of 20 ms for each send. */
        SLOW
    }

    /** The option that every benchmark on a stage takes. */
    static final class Links {
        @Option(names = "--links", split = ",", description = "Of TLS, PLAIN and SLOW (default: TLS,PLAIN).")
        List<Link> chosen = List.of(Link.TLS, Link.PLAIN);
    }

    interface Server {
        LocalHub start(HubOptions options, Path folder) throws IOException;
    }

    final LocalHub hub;
    private final Scratch scratch = Scratch.create();
    private final List<Tunnel> tunnels = new ArrayList<>();
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> javaOptions = new ArrayList<>(List.of(HEAP));

    Stage(Link link, Server server) throws IOException {
        HubOptions options = HubOptions.DEFAULTS;
        if (link != Link.PLAIN) {
            Certificate certificate = Certificate.forHost("localhost", scratch.path());
            options = options.withTls(
                    new PfxOptions().setPath(certificate.file().toString()).setPassword(certificate.password()));
            javaOptions.add("-Djavax.net.ssl.trustStore=" + certificate.file());
            javaOptions.add("-Djavax.net.ssl.trustStorePassword=" + certificate.password());
        }
        hub = server.start(options, scratch.path().resolve("hub"));
        settings.put("MILLRACE_CONNECTION", link == Link.SLOW ? behindADelay(1) : hub.connectionString());
        if (link == Link.SLOW) {
            settings.putAll(Map.of("RESULTS_CONNECTION", "results", SdkRelay.RESULTS, behindADelay(10)));
        }
    }

    static Stage of(Link link, Hub... hubs) throws IOException {
        return new Stage(link, (options, folder) -> new LocalHub(List.of(hubs), options, () -> {}));
    }

    /** Starts one of the driver's own classes. */
    Child main(Class<?> type, String collector, Object... arguments) {
        return Child.java(
                settings,
                options(
                        collector,
                        Stream.concat(
                                Stream.of("-cp", System.getProperty("java.class.path"), type.getName()),
                                Stream.of(arguments).map(String::valueOf))));
    }

    /** Starts a function of the benchmark app, with default settings and new checkpoints in a folder. */
    Child function(String name) {
        return function(name, newStorage());
    }

    Child function(String name, String storage) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("JOURNAL_FOLDER", scratch.path().toString());
        return JournaledApp.start(
                name, requireNonNull(settings.get("MILLRACE_CONNECTION")), storage, all, options("G1", Stream.empty()));
    }

    /** Starts the function with Azure's annotations, as it is built with our pom or as its folder runs on the prebuilt host. */
    Child azureFunction(boolean fromItsFolder) {
        return AzureApps.receive(
                fromItsFolder,
                Map.of("Hub", hub.connectionString(), "MILLRACE_STORAGE", newStorage()),
                options("G1", Stream.empty()));
    }

    @Override
    public void close() throws IOException {
        tunnels.forEach(Tunnel::close);
        hub.close();
        scratch.close();
    }

    private String behindADelay(int millisEachWay) {
        tunnels.add(Tunnel.delaying(hub.port(), Duration.ofMillis(millisEachWay)));
        return hub.connectionString().replace(":" + hub.port(), ":" + tunnels.getLast().port);
    }

    private String newStorage() {
        return "file:" + scratch.path().resolve(UUID.randomUUID().toString());
    }

    private String[] options(String collector, Stream<String> rest) {
        return Stream.of(javaOptions.stream(), Stream.of("-XX:+Use" + collector + "GC"), rest)
                .flatMap(part -> part)
                .toArray(String[]::new);
    }
}
