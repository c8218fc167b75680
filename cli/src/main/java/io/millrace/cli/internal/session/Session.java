package io.millrace.cli.internal.session;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.host.internal.view.AppReader;
import io.millrace.queue.internal.QueueSource;
import io.millrace.source.internal.HubSource;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one command connects to. Settings come from the environment only, since arguments are visible to every process. */
public final class Session implements io.millrace.console.internal.actions.Connections, AutoCloseable {
    private final Map<String, String> environment;
    private final Terminal terminal;
    private final Settings settings;
    private final Optional<AppDescription> app;
    private @Nullable Access access;
    private final Map<String, HubClient> clients = new ConcurrentHashMap<>();
    private @Nullable EventLoop loop;
    private @Nullable Store store;

    public Session(Map<String, String> environment, Terminal terminal) {
        this(environment, terminal, Optional.empty());
    }

    private Session(Map<String, String> environment, Terminal terminal, Optional<AppDescription> app) {
        this.environment = environment;
        this.terminal = terminal;
        this.app = app;
        Map<String, String> defaults = app.map(AppDescription::settings).orElse(Map.of());
        Settings given = Settings.of(environment);
        Settings own = given.or(name -> Settings.of(defaults).get(name).map(given::fill));
        boolean mayBeAFunctionsApp = app.isEmpty() || defaults.keySet().stream().anyMatch(FunctionApp::isNameSetting);
        this.settings = mayBeAFunctionsApp ? own.or(new FunctionApp(own)) : own;
    }

    public Terminal terminal() {
        return terminal;
    }

    /** As the app would see them, if this is a session for one. */
    public Settings settings() {
        return settings;
    }

    /** The connection with this name, which is empty for the default one. */
    public ConnectionString connection(String name) {
        String variable = Settings.variable(Settings.connection(name));
        String text = settings.get(Settings.connection(name))
                .orElseThrow(
                        () -> new IllegalStateException(
                                variable
                                        + " is not set. Set it to an Event Hubs connection string; 'millrace hub' prints one for a hub on this machine."));
        return ConnectionString.parse(variable, text, access().network().webSockets());
    }

    @Override
    public HubClient client(String connectionName) {
        return clients.computeIfAbsent(
                connectionName,
                name -> new HubClient(loop(), connection(name), ClientOptions.named("millrace-cli", access())));
    }

    /** The client for a function's hub, provided that the connection leads to the namespace that the function reads. */
    @Override
    public HubClient client(PublishedFunction function) {
        String host = connection(function.connection()).host();
        if (!host.equalsIgnoreCase(function.group().namespace())) {
            throw new IllegalStateException(
                    "%s reads from %s, but the connection string is for %s. Use the app's connection string."
                            .formatted(function.name(), function.group().namespace(), host));
        }
        return client(function.connection());
    }

    /** {@code exclusive} takes partitions from their owners. */
    public PartitionedLog log(PublishedFunction function, boolean exclusive) {
        if (!function.readsALog()) {
            throw new IllegalArgumentException("%s runs on the %s, and this is for functions on hubs."
                    .formatted(function.name(), function.source()));
        }
        return new HubSource(
                        client(function),
                        function.group().hub(),
                        function.group().name(),
                        exclusive)
                .asLog(function.connection(), "");
    }

    /** A queue, only to be asked for its length. */
    public LeasedMessages queue(String connectionName, String queue) {
        return QueueSource.toLookAt(Stores.account(connectionName, settings, access()), queue);
    }

    /** An empty name means the store's only app. */
    public AppReader reader(String appName) {
        return new AppReader(store(), this::probe, loop(), appName);
    }

    /** The name of the app that a user means by this name or place, or by none. Empty means any. */
    public String appName(String given) {
        return given.isEmpty() || PackagedApp.isAPlace(given)
                ? app.map(described -> settings.get("quarkus.application.name").orElse(described.name()))
                        .orElse("")
                : given;
    }

    /** Only a session for an app has one. */
    public AppDescription app() {
        return app.orElseThrow();
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** A session on the same terminal with other settings. The caller closes it. */
    public Session with(Map<String, String> otherEnvironment) {
        return new Session(otherEnvironment, terminal, app);
    }

    /** A session that knows an app's own defaults too. The caller closes it. */
    public Session with(Map<String, String> otherEnvironment, AppDescription description) {
        return new Session(otherEnvironment, terminal, Optional.of(description));
    }

    @Override
    public Store store() {
        if (store == null) {
            if (settings.get(Stores.SETTING).isEmpty()
                    && settings.get(Settings.connection("")).isPresent()
                    && !connection("").isLocal()) {
                throw new IllegalStateException("MILLRACE_STORAGE is not set. Set it as it is for the app.");
            }
            store = Stores.open(settings, access());
        }
        return store;
    }

    public Environment hostEnvironment() {
        return Environment.real(loop(), store(), Runnable::run, Timings.of(settings));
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

    private Optional<Trigger> probe(PublishedFunction function) {
        return function.readsALog()
                ? Optional.of(log(function, false))
                : Optional.ofNullable(function.trigger())
                        .filter(trigger -> trigger.kind().equals(QueueSource.KIND))
                        .map(queue -> queue(function.connection(), queue.attribute("value")));
    }

    private Access access() {
        if (access == null) {
            access = new Access(settings, Optional::empty);
        }
        return access;
    }
}
