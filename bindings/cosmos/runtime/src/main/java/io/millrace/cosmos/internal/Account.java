package io.millrace.cosmos.internal;

import com.azure.cosmos.CosmosClient;
import com.azure.cosmos.CosmosClientBuilder;
import com.azure.cosmos.GatewayConnectionConfig;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Fields;
import io.millrace.access.internal.Identity;
import java.net.URI;
import java.time.InstantSource;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A Cosmos DB account, over HTTPS as Azure Functions reaches it. A bad setting throws at once, with a message that never repeats it. */
final class Account implements AutoCloseable {
    private static final String NO_METADATA_CALL = "COSMOS.DISABLE_IMDS_ACCESS";

    final String setting;
    private final URI endpoint;
    private final Fields fields;
    private final Access access;
    private @Nullable CosmosClient client;

    Account(String setting, String text, Access access) {
        this.setting = setting;
        this.access = access;
        try {
            this.fields = Fields.parse(text).orElseThrow();
            this.endpoint = URI.create(fields.get("AccountEndpoint")
                    .or(fields::address)
                    .filter(url -> url.startsWith("https://"))
                    .orElseThrow());
            fields.get("AccountKey").ifPresent(Base64.getDecoder()::decode);
        } catch (RuntimeException mayQuoteTheKey) {
            throw new IllegalArgumentException(
                    setting
                            + " is neither a Cosmos DB connection string, an https:// account URL nor a folder. Copy the connection string from the account's Keys page, or use file:DIR.");
        }
    }

    /** The first call that succeeds connects. */
    synchronized CosmosClient client() {
        if (client == null) {
            // Or the SDK would ask the machine's metadata service about the machine, for its telemetry.
            System.getProperties().putIfAbsent(NO_METADATA_CALL, "true");
            GatewayConnectionConfig gateway = GatewayConnectionConfig.getDefaultConfig();
            access.network().proxy().ifPresent(via -> gateway.setProxy(via.options()));
            CosmosClientBuilder builder = new CosmosClientBuilder()
                    .endpoint(endpoint.toString())
                    .gatewayMode(gateway)
                    // An emulator may name an address that only it can reach.
                    .endpointDiscoveryEnabled(
                            !String.valueOf(endpoint.getHost()).matches("localhost|127\\.0\\.0\\.1"));
            fields.get("AccountKey")
                    .ifPresentOrElse(
                            builder::key,
                            () -> builder.credential(access.credential(Identity.in(fields), InstantSource.system())));
            client = builder.buildClient();
        }
        return client;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }
}
