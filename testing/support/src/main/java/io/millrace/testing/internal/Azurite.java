package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Microsoft's Blob Storage emulator, in memory, on a free port. */
public record Azurite(Child process, int port) implements AutoCloseable {
    private static final String ACCOUNT = "millrace";
    public static final String KEY = Base64.getEncoder().encodeToString("a key for tests".getBytes(UTF_8));

    public static Azurite start() {
        return start("blob", List.of());
    }

    /** The queue service in place of the blob service. */
    public static Azurite queues() {
        return start("queue", List.of());
    }

    /** Over HTTPS, and taking bearer tokens too. */
    public static Azurite withEntra(Certificate certificate) {
        return start(
                "blob", List.of("--oauth=basic", "--cert=" + certificate.file(), "--pwd=" + certificate.password()));
    }

    private static Azurite start(String service, List<String> options) {
        List<String> command = new ArrayList<>(List.of(
                "node",
                Child.inProject("tools/node_modules/azurite/dist/src/" + service + "/main.js"),
                "--" + service + "Host=127.0.0.1",
                "--" + service + "Port=0",
                "--disableTelemetry",
                "--skipApiVersionCheck",
                "--inMemoryPersistence",
                "--silent"));
        command.addAll(options);
        Child process = Child.start(Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY), command);
        return new Azurite(
                process,
                Integer.parseInt(process.awaitLine("listens on https?://127.0.0.1:(\\d+)")
                        .group(1)));
    }

    /** For one that was started {@link #withEntra}. */
    public String url() {
        return "https://127.0.0.1:" + port + "/" + ACCOUNT;
    }

    public String connectionString() {
        return connectionString(port);
    }

    /** For an account that has its blobs here, and its queues there. */
    public String connectionStringWith(Azurite queues) {
        return connectionString(port, queues.port);
    }

    /** The connection string for something else on loopback that stands in for Azurite, or in front of it. */
    public static String connectionString(int port) {
        return connectionString(port, port);
    }

    /** It always has both endpoints, since a client would look for a missing one at Azure. */
    private static String connectionString(int blobPort, int queuePort) {
        return "DefaultEndpointsProtocol=http;AccountName=%1$s;AccountKey=%2$s;QueueEndpoint=http://127.0.0.1:%4$s/%1$s;BlobEndpoint=http://127.0.0.1:%3$s/%1$s;"
                .formatted(ACCOUNT, KEY, blobPort, queuePort);
    }

    @Override
    public void close() {
        process.close();
    }
}
