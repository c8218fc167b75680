package io.millrace.eventhub.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Sink;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.SinkProvider;
import io.millrace.processor.internal.env.HubSink;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** The app's connections to Event Hubs, one for each name, made when a function first needs it. */
@Singleton
public class Connections implements SinkProvider {
    public static final String KIND = "eventhub";

    private static final String DEFAULT_SETTING = "millrace.connection";

    /** A hub that a binding names. */
    record Endpoint(String connectionName, ConnectionString namespace, HubClient client, String hub) {}

    private final EventHubConfig config;
    private final Map<String, HubClient> clients = new HashMap<>();
    private @Nullable EventLoop loop;

    Connections(EventHubConfig config) {
        this.config = config;
    }

    /** The setting that holds a connection with this name, which is empty for the default one. */
    public static String setting(String name) {
        return name.isEmpty() ? DEFAULT_SETTING : "millrace.connections." + name;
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
    public Sink sink(Binding binding) {
        Endpoint endpoint = endpoint(binding);
        return new HubSink(endpoint.client(), endpoint.hub());
    }

    synchronized Endpoint endpoint(Binding binding) {
        String name = binding.resolve("connection");
        String setting = setting(name);
        // Asked for by its exact key, so that a name with a hyphen is found in the environment too.
        String text = (name.isEmpty()
                        ? config.connection()
                        : ConfigProvider.getConfig().getOptionalValue(setting, String.class))
                .orElseThrow(() -> new ConfigurationException(
                        "%s is not set, so there is no hub to connect to. Set %s to an Event Hubs connection string; 'millrace hub' prints one for a hub on this machine."
                                .formatted(
                                        setting, setting.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT))));
        ConnectionString namespace = ConnectionString.parse(setting, text);
        HubClient client = clients.computeIfAbsent(
                name, unused -> new HubClient(loop(), namespace, ClientOptions.named("millrace-" + hostName())));
        return new Endpoint(name, namespace, client, namespace.hub(binding.resolve("value")));
    }

    synchronized EventLoop loop() {
        if (loop == null) {
            loop = new EventLoop();
        }
        return loop;
    }

    @PreDestroy
    synchronized void close() {
        if (loop != null) {
            loop.close();
        }
    }
}
