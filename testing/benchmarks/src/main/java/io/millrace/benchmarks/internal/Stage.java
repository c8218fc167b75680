package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.testing.internal.Certificate;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.vertx.core.net.PfxOptions;
import java.io.IOException;
import java.nio.file.Path;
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
        TLS
    }

    /** The option that every benchmark on a stage takes. */
    static final class Links {
        @Option(names = "--links", split = ",", description = "Of PLAIN and TLS (default: both).")
        List<Link> chosen = List.of(Link.values());
    }

    interface Server {
        LocalHub start(HubOptions options, Path folder) throws IOException;
    }

    final LocalHub hub;
    private final Scratch scratch = Scratch.create();
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> javaOptions = new ArrayList<>(List.of(HEAP));

    Stage(Link link, Server server) throws IOException {
        HubOptions options = HubOptions.DEFAULTS;
        if (link == Link.TLS) {
            Certificate certificate = Certificate.forHost("localhost", scratch.path());
            options = options.withTls(
                    new PfxOptions().setPath(certificate.file().toString()).setPassword(certificate.password()));
            javaOptions.add("-Djavax.net.ssl.trustStore=" + certificate.file());
            javaOptions.add("-Djavax.net.ssl.trustStorePassword=" + certificate.password());
        }
        hub = server.start(options, scratch.path().resolve("hub"));
        settings.put("MILLRACE_CONNECTION", hub.connectionString());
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
        return JournaledApp.start(
                name,
                hub.connectionString(),
                storage,
                Map.of("JOURNAL_FOLDER", scratch.path().toString()),
                options("G1", Stream.empty()));
    }

    Child azureFunction() {
        return Child.java(
                Map.of("Hub", hub.connectionString(), "MILLRACE_STORAGE", newStorage()),
                options(
                        "G1",
                        Stream.of("-jar", Child.inProject("testing/apps/azure/target/quarkus-app/quarkus-run.jar"))));
    }

    @Override
    public void close() throws IOException {
        hub.close();
        scratch.close();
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
