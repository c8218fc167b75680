package io.millrace.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.Credential;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.FileLog;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.testing.internal.Certificate;
import io.vertx.core.net.PfxOptions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HubClientTest {
    @TempDir
    Path folder;

    @AutoClose
    final EventLoop loop = new EventLoop();

    final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    LocalHub hub;
    HubClient client;

    @BeforeEach
    void start() throws IOException {
        startHub(HubOptions.DEFAULTS);
        client = client(hub.connectionString(), null);
    }

    @AfterEach
    void stop() throws IOException {
        hub.close();
    }

    @Test
    void batchesGoToTheirKeysPartitionAndComeBackFromEveryKindOfPosition() {
        client.send("orders", "user-1", events("a", "b")).join();
        now.updateAndGet(time -> time.plusSeconds(10));
        client.sendToPartition("orders", "1", events("c")).join();
        Reader all = read(StartPosition.OLDEST, false, 10);
        all.awaitBodies("a", "b", "c");
        Reader latest = read(StartPosition.LATEST, false, 10);
        latest.opened.join();

        read(StartPosition.afterOffset(all.events.getFirst().offset()), false, 10)
                .awaitBodies("b", "c");
        read(StartPosition.fromSequenceNumber(1), false, 10).awaitBodies("b", "c");
        read(StartPosition.fromTime(now.get()), false, 10).awaitBodies("c");
        client.send("orders", "user-1", events("d")).join();

        latest.awaitBodies("d");
        assertThat(all.events.getFirst().partitionKey()).contains("user-1");
        assertThat(all.events.getFirst().lastInPartition()).isEqualTo(2);
        assertThat(client.partition("orders", "1").join().lastSequenceNumber()).isEqualTo(3);
        assertThat(client.partition("orders", "0").join())
                .isEqualTo(new PartitionProperties(0, -1, "-1", Instant.EPOCH));
        assertThat(client.hub("ORDERS").join().partitions()).containsExactly("0", "1", "2", "3");
    }

    @Test
    void anEventOfManyFramesPassesAndOneOverTheLimitIsRefused() {
        String large = "x".repeat(1_000_000);

        client.sendToPartition("orders", "1", events(large)).join();

        read(StartPosition.OLDEST, false, 1).awaitBodies(large);
        assertRefused(client.send("orders", null, events(large + large)), Kind.TOO_LARGE, "limit of 1048576");
    }

    @Test
    void aWrongKeyOrNameIsGivenUpOnWithItsFix() {
        assertRefused(
                client(hub.connectionString().replace("SAS_KEY_VALUE", "hunter2"), null)
                        .hub("orders"),
                Kind.UNAUTHORIZED,
                "Check SharedAccessKeyName and SharedAccessKey");
        assertRefused(client.hub("odrers"), Kind.NOT_FOUND, "--hub odrers:4");
        assertRefused(client.partition("orders", "4"), Kind.NO_SUCH_PARTITION, "0 to 3");
    }

    @Test
    void aLostConnectionIsWorthRetryingAndIsMadeAgain() throws IOException {
        Reader reader = read(StartPosition.OLDEST, true, 1);
        reader.opened.join();

        hub.close();
        assertThat(HubException.isRetryable(reader.failure.join())).isTrue();
        assertThatThrownBy(client.hub("orders")::join).hasMessageContaining("Start the local hub");
        startHub(HubOptions.DEFAULTS.withPort(hub.port()));

        assertThat(client.hub("orders").join().partitions()).hasSize(4);
    }

    @Test
    void aLinkOutlivesItsFirstTokensButNotAFinishedSignature() {
        String token = LocalHub.KEY
                .token("sb://localhost/orders", now.get().plus(Duration.ofMinutes(60)))
                .text();
        AtomicInteger signed = new AtomicInteger();
        Credential counting = (resource, expiry) -> {
            signed.incrementAndGet();
            return LocalHub.KEY.token(resource, expiry);
        };
        client = new HubClient(
                loop,
                new ConnectionString(
                        "localhost", hub.port(), true, false, new Authentication.Sas(counting), Optional.empty()),
                options(null));
        Reader renewing = read(StartPosition.OLDEST, false, 1);
        client = client(
                hub.connectionString().replaceAll("SharedAccessKeyName=.*VALUE", "SharedAccessSignature=" + token),
                null);
        Reader fixed = read(StartPosition.OLDEST, false, 1);
        renewing.opened.join();
        fixed.opened.join();

        for (int step = 0; step < 6; step++) {
            int before = signed.get();
            now.updateAndGet(time -> time.plus(Duration.ofMinutes(25)));
            await().until(() -> signed.get() > before);
        }
        client(hub.connectionString(), null)
                .sendToPartition("orders", "1", events("a"))
                .join();

        renewing.awaitBodies("a");
        assertThat(fixed.failure.join().kind()).isEqualTo(Kind.UNAUTHORIZED);
    }

    @Test
    void tlsNeedsATrustedCertificateForTheRightHost() throws IOException {
        Certificate right = Certificate.forHost("localhost", folder);
        Certificate otherHost = Certificate.forHost("elsewhere.invalid", folder);

        hub.close();
        startHub(HubOptions.DEFAULTS.withTls(pfx(right)));

        assertThat(client(hub.connectionString(), right).hub("orders").join().partitions())
                .hasSize(4);
        assertThatThrownBy(client(hub.connectionString(), null).hub("orders")::join)
                .hasMessageContainingAll("certification path", "trusts it");

        hub.close();
        startHub(HubOptions.DEFAULTS.withTls(pfx(otherHost)));
        assertThatThrownBy(client(hub.connectionString(), otherHost).hub("orders")::join)
                .hasMessageContaining("name matching localhost");
    }

    @Test
    void aServerThatNeverAnswersIsGivenUp() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ClientOptions impatient =
                    new ClientOptions("test", Access.DEFAULT, Duration.ofMillis(200), Duration.ofHours(1), now::get);
            HubClient waiting = new HubClient(
                    loop,
                    new ConnectionString(
                            "localhost",
                            mute.getLocalPort(),
                            true,
                            false,
                            new Authentication.Sas(LocalHub.KEY),
                            Optional.empty()),
                    impatient);

            assertThatThrownBy(waiting.hub("orders")::join)
                    .hasMessageContaining("no answer")
                    .matches(HubException::isRetryable);
        }
    }

    @Test
    void eventsBeforeTheAskedForNumberAreDroppedAndCostNoCredit() throws IOException {
        serve((log, method, arguments) ->
                method.getName().equals("seek") ? log.seek(StartPosition.OLDEST) : method.invoke(log, arguments));
        client.sendToPartition("orders", "1", events("a", "b", "c")).join();

        read(StartPosition.fromSequenceNumber(2), false, 1).awaitBodies("c");
    }

    @Test
    void aSlowDescriptionFailsAloneButTwoInARowEndTheConnection() throws IOException {
        AtomicReference<CompletableFuture<?>> gate = new AtomicReference<>(CompletableFuture.completedFuture(true));
        serve((log, method, arguments) -> {
            gate.get().join();
            return method.invoke(log, arguments);
        });
        client = new HubClient(
                loop,
                ConnectionString.parse("test", hub.connectionString()),
                new ClientOptions("test", Access.DEFAULT, Duration.ofSeconds(3), Duration.ofHours(1), now::get));
        Reader reader = read(StartPosition.OLDEST, true, 1);
        reader.opened.join();

        gate.set(new CompletableFuture<>());
        Throwable late = catchThrowable(client.partition("orders", "1")::join);
        gate.get().complete(null);

        assertThat(late).hasMessageContaining("no answer");
        assertThat(client.partition("orders", "1").join().isEmpty()).isTrue();
        assertThat(reader.failure).isNotDone();

        gate.set(new CompletableFuture<>());
        Throwable first = catchThrowable(client.partition("orders", "1")::join);
        boolean failedAtTheFirst = reader.failure.isDone();
        Throwable second = catchThrowable(client.partition("orders", "1")::join);
        gate.get().complete(null);

        assertThat(first).hasMessageContaining("was not described");
        assertThat(second).hasMessageContaining("was lost");
        assertThat(failedAtTheFirst).isFalse();
        assertThat(reader.failure)
                .succeedsWithin(Duration.ofSeconds(30))
                .asString()
                .contains("no answer");
    }

    @Test
    void notFoundIsFinalOnlyInTheServicesOwnWords() {
        ConnectionString namespace = ConnectionString.parse("test", hub.connectionString());

        assertThat(Errors.of(namespace, "orders", Kind.NOT_FOUND, "The endpoint is moving.")
                        .kind())
                .isEqualTo(Kind.TRANSIENT);
    }

    @Test
    void anEventThatTheHubRejectsIsToldFromAHubThatRefusesAll() {
        byte[] nonsense = {0, 0x53, 0x75, (byte) 0xA0, 9};
        assertRefused(client.send("orders", null, List.of(nonsense)), Kind.REJECTED, "middle of an AMQP value");
        assertRefused(client.send("odrers", null, events("a")), Kind.NOT_FOUND, "odrers");
    }

    @Test
    void aTokenThatTheHubNoLongerHonoursIsPutAgain() {
        Reader first = read(StartPosition.OLDEST, false, 1);
        first.opened.join();
        client.sendToPartition("orders", "0", events("a")).join();

        hub.forgetTokens();

        assertRefused(client.sendToPartition("orders", "0", events("b")), Kind.UNAUTHORIZED, "No token");
        client.sendToPartition("orders", "1", events("c")).join();
        assertThat(first.failure.join().kind()).isEqualTo(Kind.UNAUTHORIZED);
        read(StartPosition.OLDEST, false, 1).awaitBodies("c");
    }

    @Test
    void aSendThatGetsNoAnswerCostsNoReceiverItsLink() throws IOException {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        serve((log, method, arguments) ->
                method.getName().equals("append") ? gate.join() : method.invoke(log, arguments));
        client = new HubClient(
                loop,
                ConnectionString.parse("test", hub.connectionString()),
                new ClientOptions("test", Access.DEFAULT, Duration.ofSeconds(1), Duration.ofHours(1), now::get));
        Reader reader = read(StartPosition.OLDEST, true, 1);
        reader.opened.join();

        Throwable late = catchThrowable(client.sendToPartition("orders", "0", events("a"))::join);
        gate.complete(null);

        assertThat(late).hasMessageContaining("no answer");
        client.hub("orders").join();
        assertThat(reader.failure).isNotDone();
    }

    @Test
    void aThrottledSendFailsOnlyOnceTheServicesWaitIsOver() throws IOException {
        serve((log, method, arguments) -> {
            if (method.getName().equals("append")) {
                throw new HubException(Kind.BUSY, "Wait 4 seconds.");
            }
            return method.invoke(log, arguments);
        });
        Instant sent = Instant.now();
        assertThatThrownBy(client.sendToPartition("orders", "0", events("a"))::join)
                .hasMessageContaining("Wait 4 seconds");
        assertThat(Duration.between(sent, Instant.now())).isGreaterThanOrEqualTo(Duration.ofSeconds(4));
    }

    @Test
    void aReceiversNameIsCutToTheServicesLimitAndKeepsItsEnd() {
        client = new HubClient(
                loop,
                ConnectionString.parse("test", hub.connectionString()),
                new ClientOptions(
                        "x".repeat(100) + "-pod-7",
                        Access.DEFAULT,
                        Duration.ofSeconds(30),
                        Duration.ofHours(1),
                        now::get));
        read(StartPosition.OLDEST, true, 1).opened.join();
        assertThat(read(StartPosition.OLDEST, false, 1).failure.join())
                .hasMessageContaining("'" + "x".repeat(58) + "-pod-7'");
    }

    private interface Quirk {
        Object call(EventLog log, Method method, Object[] arguments) throws ReflectiveOperationException;
    }

    /** Replaces the hub with one whose log does what the service has been seen to do. */
    private void serve(Quirk quirk) throws IOException {
        hub.close();
        EventLog log = new FileLog(folder.resolve("quirky"));
        EventLog quirky = (EventLog) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {EventLog.class},
                (self, method, arguments) -> quirk.call(log, method, arguments));
        hub = new LocalHub(
                List.of(new Hub("orders", now.get(), List.of(quirky, quirky), folder, List.of())),
                HubOptions.DEFAULTS.withClock(now::get),
                log::close);
        client = client(hub.connectionString(), null);
    }

    private void startHub(HubOptions options) throws IOException {
        hub = LocalHub.start(folder.resolve("hub"), Map.of("orders", 4), options.withClock(now::get));
    }

    private HubClient client(String connection, Certificate trust) {
        return new HubClient(loop, ConnectionString.parse("test", connection), options(trust));
    }

    private ClientOptions options(Certificate trust) {
        Access access =
                trust == null ? Access.DEFAULT : new Access(Settings.of(trust.asTrustSettings()), Optional::empty);
        return new ClientOptions("test", access, Duration.ofSeconds(30), Duration.ofHours(1), now::get);
    }

    private static PfxOptions pfx(Certificate certificate) {
        return new PfxOptions().setPath(certificate.file().toString()).setPassword(certificate.password());
    }

    private static void assertRefused(CompletableFuture<?> request, Kind kind, String words) {
        assertThatThrownBy(request::join)
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter2")
                .matches(failure -> HubException.kindOf(failure) == kind && !HubException.isRetryable(failure));
    }

    private static List<byte[]> events(String... bodies) {
        return Stream.of(bodies)
                .map(body -> EventEncoder.event(null, body.getBytes(UTF_8), null, Map.of()))
                .toList();
    }

    private Reader read(StartPosition start, boolean exclusive, int credit) {
        Reader reader = new Reader();
        HubClient from = client;
        loop.execute(() -> {
            reader.link = from.subscribe(new Subscription.Request("orders", "$Default", "1", start, exclusive), reader);
            reader.link.request(credit);
        });
        return reader;
    }

    private static final class Reader implements Subscription.Listener {
        final List<WireEvent> events = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> opened = new CompletableFuture<>();
        final CompletableFuture<HubException> failure = new CompletableFuture<>();
        Subscription link;

        void awaitBodies(String... bodies) {
            await().untilAsserted(() -> assertThat(events)
                    .extracting(event -> new String(event.body(), UTF_8))
                    .containsExactly(bodies));
        }

        @Override
        public void opened() {
            opened.complete(null);
        }

        @Override
        public void received(List<WireEvent> batch) {
            events.addAll(batch);
        }

        @Override
        public void failed(HubException reason) {
            failure.complete(reason);
        }
    }
}
