package io.millrace.eventhub.deployment.internal;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.console.internal.Console;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.host.internal.view.AppReader;
import io.millrace.source.internal.HubSource;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The console for dev mode. It reaches the local hub and its folder only, so that a click can never touch anything real. */
final class DevConsole implements io.millrace.console.internal.actions.Connections {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final EventLoop loop = new EventLoop();
    private final Store store;
    private final HubClient client;
    private final Console console;
    private final Thread reading;

    DevConsole(String connection, String storage) throws IOException {
        store = Stores.open(Settings.of(Map.of(Stores.SETTING, storage)), Access.DEFAULT);
        client = new HubClient(
                loop,
                ConnectionString.parse("The local hub's connection", connection),
                ClientOptions.named("millrace-console", Access.DEFAULT));
        console = new Console(loop.vertx(), 0, new AppReader(store, this::probe, loop, ""), this);
        reading = Thread.ofPlatform().name("millrace-console").daemon().start(this::read);
    }

    String address() {
        return console.address();
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public HubClient client(String connection) {
        return client;
    }

    @Override
    public HubClient client(PublishedFunction function) {
        return client;
    }

    void close() {
        reading.interrupt();
        loop.close();
    }

    private Optional<Trigger> probe(PublishedFunction function) {
        return function.readsALog()
                ? Optional.of(new HubSource(
                                client, function.group().hub(), function.group().name(), false)
                        .asLog(function.connection(), ""))
                : Optional.empty();
    }

    private void read() {
        try {
            console.run(INTERVAL);
        } catch (InterruptedException closed) {
            // Dev mode has ended.
        }
    }
}
