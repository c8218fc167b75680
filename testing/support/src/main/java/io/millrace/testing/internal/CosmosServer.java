package io.millrace.testing.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A stand-in for Cosmos DB that Microsoft's client accepts. It runs no queries. */
public record CosmosServer(Child process, int port, Certificate certificate) implements AutoCloseable {
    /** It answers the first {@code busy} writes with 429. */
    public static CosmosServer start(Path folder, int busy) {
        Certificate certificate = Certificate.forHost("localhost", folder);
        Child process = Child.start(
                Map.of(),
                List.of(
                        "node",
                        Child.inProject("tools/cosmos.cjs"),
                        certificate.file().toString(),
                        certificate.password(),
                        Integer.toString(busy)));
        return new CosmosServer(
                process, Integer.parseInt(process.awaitLine("listens on (\\d+)").group(1)), certificate);
    }

    public String connectionString() {
        return "AccountEndpoint=https://127.0.0.1:" + port + "/;AccountKey=" + Azurite.KEY + ";";
    }

    /** The options by which a JVM trusts it. */
    public String trust() {
        return "-Djavax.net.ssl.trustStore=" + certificate.file() + " -Djavax.net.ssl.trustStorePassword="
                + certificate.password();
    }

    @Override
    public void close() {
        process.close();
    }
}
