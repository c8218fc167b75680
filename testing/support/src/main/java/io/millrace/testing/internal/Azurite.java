package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Microsoft's Blob Storage emulator, in memory, on a free port. */
public record Azurite(Child process, int port) implements AutoCloseable {
    private static final String ACCOUNT = "millrace";
    private static final String KEY = Base64.getEncoder().encodeToString("a key for tests".getBytes(UTF_8));

    public static Azurite start() {
        Child process = Child.start(
                Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY),
                List.of(
                        "node",
                        Child.inProject("tools/node_modules/azurite/dist/src/blob/main.js"),
                        "--blobHost=127.0.0.1",
                        "--blobPort=0",
                        "--disableTelemetry",
                        "--skipApiVersionCheck",
                        "--inMemoryPersistence",
                        "--silent"));
        return new Azurite(
                process,
                Integer.parseInt(
                        process.awaitLine("listens on http://127.0.0.1:(\\d+)").group(1)));
    }

    public String connectionString() {
        return connectionString(port);
    }

    /** The connection string for something else on loopback that stands in for Azurite, or in front of it. */
    public static String connectionString(int port) {
        return "DefaultEndpointsProtocol=http;AccountName=%s;AccountKey=%s;BlobEndpoint=http://127.0.0.1:%d/%s;"
                .formatted(ACCOUNT, KEY, port, ACCOUNT);
    }

    @Override
    public void close() {
        process.close();
    }
}
