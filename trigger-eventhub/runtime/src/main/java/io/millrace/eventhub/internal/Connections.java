package io.millrace.eventhub.internal;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.credential.TokenCredential;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Sink;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.Outlet;
import io.millrace.functions.internal.Wiring;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.env.HubSink;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.Stores;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The app's connections to Event Hubs and storage, one for each name, made when a function first needs it. */
@Singleton
public class Connections implements Outlet.Provider {
    public static final String KIND = "eventhub";

    /** The attribute by which a binding lets its connection's {@code EntityPath} replace the hub that it names. */
    public static final String ENTITY_PATH_WINS = "entityPathWins";

    /** The most hubs that a namespace can have. */
    private static final int MAX_REMEMBERED = 1000;

    /** A hub that a binding names. */
    public record Endpoint(String connectionName, ConnectionString namespace, HubClient client, String hub) {}

    private final Instance<TokenCredential> credentials;
    private final Map<String, HubClient> clients = new HashMap<>();
    private final Map<String, Endpoint> inUse = new LinkedHashMap<>();
    private @Nullable Access access;
    private @Nullable EventLoop loop;

    Connections(Instance<TokenCredential> credentials) {
        this.credentials = credentials;
    }

    static String hostName() {
        return requireNonNullElse(System.getenv("HOSTNAME"), "host") + "-"
                + ProcessHandle.current().pid();
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Outlet outlet(Binding binding, Wiring wiring) {
        return wiring.outletTo(sink(binding));
    }

    public Sink sink(Binding binding) {
        Endpoint endpoint = endpoint(binding);
        return new HubSink(endpoint.client(), endpoint.hub());
    }

    public synchronized Endpoint endpoint(Binding binding) {
        String name = binding.resolve("connection");
        String setting = Settings.connection(name);
        String text = Binding.SETTINGS
                .get(setting)
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s is not set, so there is no hub to connect to. Set %s to an Event Hubs connection string; 'millrace hub' prints one for a hub on this machine."
                                .formatted(
                                        setting,
                                        binding.attribute(ENTITY_PATH_WINS).isEmpty()
                                                ? Settings.variable(setting)
                                                : name)));
        ConnectionString namespace =
                ConnectionString.parse(setting, text, access().network().webSockets());
        HubClient client = clients.computeIfAbsent(
                name,
                unused -> new HubClient(loop(), namespace, ClientOptions.named("millrace-" + hostName(), access())));
        Endpoint endpoint = new Endpoint(
                name,
                namespace,
                client,
                namespace.hub(
                        binding.resolve("value"),
                        !binding.attribute(ENTITY_PATH_WINS).isEmpty()));
        if (inUse.size() < MAX_REMEMBERED) {
            inUse.put(name + "/" + endpoint.hub(), endpoint);
        }
        return endpoint;
    }

    public Group group(Binding trigger) {
        Endpoint endpoint = endpoint(trigger);
        return new Group(endpoint.namespace().host(), endpoint.hub(), trigger.resolve("consumerGroup"));
    }

    /** The hubs that have been asked for. */
    public synchronized List<Endpoint> inUse() {
        return List.copyOf(inUse.values());
    }

    /** The storage account with this name under {@code millrace.connections}, or for an empty name that of the checkpoints. */
    public StorageAccount storage(String name) {
        if (name.isEmpty()) {
            return Stores.account(Binding.SETTINGS, access());
        }
        String setting = Settings.connection(name);
        return new StorageAccount(
                setting,
                Binding.SETTINGS
                        .get(setting)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The storage connection '%s' is not set. Set %s to a Blob Storage connection string, an account URL or file:DIR."
                                        .formatted(name, Settings.variable(setting)))),
                access());
    }

    public synchronized EventLoop loop() {
        if (loop == null) {
            loop = new EventLoop();
        }
        return loop;
    }

    synchronized Access access() {
        if (access == null) {
            access = new Access(
                    Binding.SETTINGS,
                    () -> credentials.isUnsatisfied() ? Optional.empty() : Optional.of(credentials.get()));
        }
        return access;
    }

    @PreDestroy
    synchronized void close() {
        if (loop != null) {
            loop.close();
        }
    }
}
