package io.millrace.cli.internal.session;

import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.HubSource;
import io.millrace.processor.internal.env.Source;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one command connects to. Settings come from the environment only, since arguments are visible to every process. */
public final class Session implements AutoCloseable {
    private final Map<String, String> environment;
    private final Terminal terminal;
    private final Map<String, HubClient> clients = new HashMap<>();
    private @Nullable EventLoop loop;
    private @Nullable Store store;

    public Session(Map<String, String> environment, Terminal terminal) {
        this.environment = environment;
        this.terminal = terminal;
    }

    public Terminal terminal() {
        return terminal;
    }

    /** The environment variable for a setting. */
    public static String variable(String setting) {
        return setting.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    }

    public static String connectionVariable(String name) {
        return variable(name.isEmpty() ? "millrace.connection" : "millrace.connections." + name);
    }

    /** The connection with this name, which is empty for the default one. */
    public ConnectionString connection(String name) {
        String variable = connectionVariable(name);
        return ConnectionString.parse(
                variable,
                setting(variable)
                        .orElseThrow(
                                () -> new IllegalStateException(
                                        variable
                                                + " is not set. Set it to an Event Hubs connection string; 'millrace hub' prints one for a hub on this machine.")));
    }

    public HubClient client(String connectionName) {
        return clients.computeIfAbsent(
                connectionName, name -> new HubClient(loop(), connection(name), ClientOptions.named("millrace-cli")));
    }

    /** The client for a function's hub, provided that the connection leads to the namespace that the function reads. */
    public HubClient client(PublishedFunction function) {
        String host = connection(function.connection()).host();
        if (!host.equalsIgnoreCase(function.group().namespace())) {
            throw new IllegalStateException(
                    "%s reads from %s, but the connection string is for %s. Use the app's connection string."
                            .formatted(function.name(), function.group().namespace(), host));
        }
        return client(function.connection());
    }

    public Source source(PublishedFunction function, boolean exclusive) {
        return new HubSource(
                client(function), function.group().hub(), function.group().name(), exclusive);
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** A session on the same terminal with other settings. The caller closes it. */
    public Session with(Map<String, String> otherEnvironment) {
        return new Session(otherEnvironment, terminal);
    }

    public Store store() {
        if (store == null) {
            Optional<String> storage = setting("MILLRACE_STORAGE");
            if (storage.isEmpty()
                    && setting("MILLRACE_CONNECTION").isPresent()
                    && !connection("").isLocal()) {
                throw new IllegalStateException("MILLRACE_STORAGE is not set. Set it as it is for the app.");
            }
            store = Stores.open(
                    storage.orElse(Stores.LOCAL_DEFAULT),
                    setting("MILLRACE_STORAGE_CONTAINER").orElse(Stores.DEFAULT_CONTAINER));
        }
        return store;
    }

    public Environment hostEnvironment() {
        return Environment.real(loop(), store(), Runnable::run);
    }

    public EventLoop loop() {
        if (loop == null) {
            loop = new EventLoop();
        }
        return loop;
    }

    @Override
    public void close() {
        if (loop != null) {
            loop.close();
        }
    }

    public Optional<String> setting(String variable) {
        return Optional.ofNullable(environment.get(variable)).filter(value -> !value.isBlank());
    }
}
