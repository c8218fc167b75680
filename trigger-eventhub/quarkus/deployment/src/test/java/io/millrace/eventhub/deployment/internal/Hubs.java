package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.functions.internal.AppSettings;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;

/** A test's way into the local hub and the store that the Dev Service has started. */
@Singleton
class Hubs {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final EventLoop loop = new EventLoop();
    private final HubClient client = new HubClient(
            loop,
            ConnectionString.parse("test", setting("millrace.connection")),
            ClientOptions.named("test", Access.DEFAULT));
    private final Map<String, List<WireEvent>> seen = new ConcurrentHashMap<>();

    /** An app of these classes, on hubs of one partition. */
    static QuarkusUnitTest app(Class<?>... classes) {
        return new QuarkusUnitTest()
                .withApplicationRoot(jar -> jar.addClasses(classes).addClasses(Hubs.class, Collector.class))
                .overrideConfigKey("quarkus.application.name", "app")
                .overrideConfigKey("quarkus.http.test-port", "0")
                .overrideConfigKey("quarkus.datasource.devservices.enabled", "false")
                .overrideConfigKey("millrace-local-hub.partitions", "1");
    }

    void send(String hub, String key, String... bodies) {
        sendEncoded(
                hub,
                key,
                Stream.of(bodies)
                        .map(body -> EventEncoder.event(key, body.getBytes(UTF_8), null, Map.of()))
                        .toList());
    }

    void sendEncoded(String hub, String key, List<byte[]> events) {
        client.send(hub, key, events).join();
    }

    List<WireEvent> awaitEvents(String hub, int count) {
        List<WireEvent> events = seen.computeIfAbsent(hub, unused -> {
            Collector collector = new Collector(new CopyOnWriteArrayList<>());
            loop.execute(() -> client.subscribe(
                            new Subscription.Request(hub, "test", "0", StartPosition.OLDEST, false), collector)
                    .request(10_000));
            return collector.events();
        });
        await().atMost(PATIENCE).until(() -> events.size() >= count);
        return events;
    }

    /** Each as "key: body". */
    List<String> awaitBodies(String hub, int count) {
        return awaitEvents(hub, count).stream()
                .map(event -> event.partitionKey().orElse("") + ": " + new String(event.body(), UTF_8))
                .toList();
    }

    List<DeadLetter> awaitDeadLetters(String function, int count) {
        return await().atMost(PATIENCE)
                .until(
                        () -> new AppRecords(store(), "app")
                                .deadLetters(function)
                                .list(DeadLetter.Filter.ALL),
                        letters -> letters.size() >= count);
    }

    List<DeadLetter> deadLetters(String function, String error) {
        try {
            return new AppRecords(store(), "app")
                    .deadLetters(function)
                    .list(new DeadLetter.Filter(0, Long.MAX_VALUE, "", null, error));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Store store() {
        return Stores.open(AppSettings.CURRENT, Access.DEFAULT);
    }

    @PreDestroy
    void close() {
        loop.close();
    }

    private static String setting(String name) {
        return ConfigProvider.getConfig().getValue(name, String.class);
    }

    record Collector(List<WireEvent> events) implements Subscription.Listener {
        @Override
        public void opened() {}

        @Override
        public void received(List<WireEvent> batch) {
            events.addAll(batch);
        }

        @Override
        public void failed(HubException failure) {}
    }
}
