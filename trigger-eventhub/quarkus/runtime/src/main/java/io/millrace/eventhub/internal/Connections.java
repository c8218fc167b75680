package io.millrace.eventhub.internal;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.KeyEvidence;
import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.functions.internal.TriggerProvider;
import io.millrace.functions.internal.Wiring;
import io.millrace.functions.internal.app.HostConfig;
import io.millrace.functions.internal.app.HostSettings;
import io.millrace.functions.internal.app.Storage;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.source.internal.HubSink;
import io.millrace.source.internal.HubSource;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The app's connections to Event Hubs, one for each name, made when a function first needs it. */
@Singleton
public class Connections implements TriggerProvider, Outlet.Provider {
    public static final String KIND = "eventhub";

    /** The attribute by which a binding lets its connection's {@code EntityPath} replace the hub that it names. */
    public static final String ENTITY_PATH_WINS = "entityPathWins";

    /** The most hubs that a namespace can have. */
    private static final int MAX_REMEMBERED = 1000;

    /** So that an outgoing channel can be set up in a training run, which sends nothing. */
    private static final String STAND_IN =
            "Endpoint=sb://localhost;SharedAccessKeyName=none;SharedAccessKey=none;UseDevelopmentEmulator=true";

    private final Storage storage;
    private final EventLoop loop;
    private final HostConfig config;
    private final Map<String, HubClient> clients = new HashMap<>();
    private final Map<String, KeyEvidence> evidenceByHost = new HashMap<>();
    private final Map<String, HubSink> inUse = new LinkedHashMap<>();

    Connections(Storage storage, EventLoop loop, HostConfig config) {
        this.storage = storage;
        this.loop = loop;
        this.config = config;
    }

    /** The host decides on the thread that the hubs' sockets are on, so that an event changes threads only once. */
    @Produces
    @Singleton
    @Typed({EventLoop.class, Loop.class})
    static EventLoop loop() {
        return new EventLoop();
    }

    static void close(@Disposes EventLoop loop) {
        loop.close();
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Trigger trigger(Binding binding, FunctionPolicy function, FunctionsConfig.Tuning tuning) {
        HubSink hub = hub(binding);
        return new HubSource(hub.client(), hub.hub(), binding.attribute("consumerGroup"), true)
                .asLog(binding.attribute("connection"), tuning.legacyPrefix().orElse(""));
    }

    @Override
    public boolean isLocal(Binding binding) {
        return hub(binding).client().namespace().isLocal();
    }

    @Override
    public Outlet outlet(Binding binding, FunctionContext function) {
        HubSink sink = hub(binding);
        int growth = function.exactlyOnce() ? NumberedSink.MAX_STAMP_BYTES : 0;
        return Outlet.to(sink, (call, events) -> {
            Map<String, Object> ambient = function.outputProperties();
            return (key, body, properties) ->
                    call.emit(sink, sink.item(key, function.encode(body), Wiring.over(ambient, properties), growth));
        });
    }

    /** The hub that a binding names. */
    public synchronized HubSink hub(Binding binding) {
        String name = binding.attribute("connection");
        boolean entityPathWins = !binding.attribute(ENTITY_PATH_WINS).isEmpty();
        HubClient client = clients.computeIfAbsent(
                name,
                unused -> connect(
                        Settings.connection(name),
                        entityPathWins ? name : Settings.variable(Settings.connection(name))));
        HubSink hub = new HubSink(client, client.namespace().hub(binding.attribute("value"), entityPathWins));
        return inUse.size() < MAX_REMEMBERED ? inUse.computeIfAbsent(name + "/" + hub.hub(), unused -> hub) : hub;
    }

    /** The hubs that have been asked for. */
    public synchronized List<HubSink> inUse() {
        return List.copyOf(inUse.values());
    }

    private HubClient connect(String setting, String variable) {
        String text = AppSettings.CURRENT
                .get(setting)
                .or(() -> Optional.of(STAND_IN).filter(unused -> config.trainingRun()))
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s is not set, so there is no hub to connect to. Set %s to an Event Hubs connection string; 'millrace hub' prints one for a hub on this machine."
                                .formatted(setting, variable)));
        Access access = storage.access();
        ConnectionString namespace =
                ConnectionString.parse(setting, text, access.network().webSockets());
        return new HubClient(
                loop,
                namespace,
                ClientOptions.named("millrace-" + HostSettings.hostName(), access),
                evidenceByHost.computeIfAbsent(namespace.host().toLowerCase(Locale.ROOT), host -> new KeyEvidence()));
    }
}
