package io.millrace.localhub.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.SharedKey;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.amqp.Peer;
import io.millrace.localhub.internal.auth.Gate;
import io.millrace.localhub.internal.capture.Capture;
import io.millrace.localhub.internal.http.HttpPort;
import io.millrace.localhub.internal.kafka.KafkaEndpoint;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running local hub. */
public final class LocalHub implements Closeable {
    public static final SharedKey KEY = Gate.EMULATOR_KEY;

    private static final Duration EXPIRY_INTERVAL = Duration.ofSeconds(1);

    /** As long as the service keeps a silent Kafka or HTTP connection. */
    private static final int IDLE_SECONDS = 240;

    private final EventLoop loop = new EventLoop();
    private final Namespace namespace;
    private final HubOptions options;
    private final Closeable storage;
    private final List<Capture> captures = new ArrayList<>();
    private final int port;
    private final int httpPort;
    private final OptionalInt kafkaPort;

    /** Serves hubs that the caller has made, and closes {@code storage} at the end. */
    public LocalHub(List<Hub> hubs, HubOptions options, Closeable storage) throws IOException {
        this.namespace = new Namespace(hubs, options.gate(), options.units(), options.clock());
        this.options = options;
        this.storage = storage;
        Listeners listeners = options.listeners();
        try {
            if (!listeners.isLoopback()
                    && (listeners.tls().isEmpty() || options.gate().takesTheEmulatorKey())) {
                throw new IllegalArgumentException(
                        "To listen beyond loopback, the local hub needs TLS and keys of your own. Give its config file 'tls' and 'rules'.");
            }
            expire();
            port = listen(
                    listeners.port(),
                    socket -> Peer.serve(
                            namespace,
                            loop,
                            ByteStream.of(socket),
                            socket.remoteAddress().hostAddress()));
            httpPort = listenForHttp(listeners.httpPort());
            kafkaPort = listeners.kafkaPort().isEmpty()
                    ? OptionalInt.empty()
                    : OptionalInt.of(listen(
                            listeners.kafkaPort().getAsInt(),
                            new KafkaEndpoint(namespace, loop, listeners.host())::serve));
            hubs.forEach(hub -> options.settings(hub.name())
                    .capture()
                    .ifPresent(settings -> captures.add(new Capture(namespace, options.name(), hub, settings, loop))));
        } catch (IOException | RuntimeException failure) {
            captures.forEach(Capture::close);
            loop.close();
            throw failure;
        }
    }

    /** Serves the hubs in a folder, after creating those of the options and of {@code partitionsByHub} that it lacks. */
    public static LocalHub start(Path folder, Map<String, Integer> partitionsByHub, HubOptions given)
            throws IOException {
        HubOptions options = given.withHubs(partitionsByHub);
        HubFolder storage = new HubFolder(folder);
        try {
            for (var hub : options.hubs().entrySet()) {
                storage.ensure(
                        hub.getKey(),
                        hub.getValue().partitions(),
                        options.clock().instant());
            }
            return new LocalHub(storage.openAll(hub -> options.settings(hub).groups()), options, storage);
        } catch (IOException | RuntimeException failure) {
            storage.close();
            throw failure;
        }
    }

    public static boolean exists(Path folder, String hub) {
        return HubFolder.holds(folder, hub);
    }

    /** With the first rule. A key of the user's own is left for them to fill in, since this is printed. */
    public String connectionString() {
        SharedKey first = options.gate().rules().getFirst().key();
        return "Endpoint=sb://%s:%s;SharedAccessKeyName=%s;SharedAccessKey=%s%s"
                .formatted(
                        options.listeners().host(),
                        Integer.toString(port),
                        first.rule(),
                        first.key().equals(KEY.key()) ? KEY.key() : "YOUR_KEY",
                        options.listeners().tls().isPresent() ? "" : ";UseDevelopmentEmulator=true");
    }

    /** Has every connection's tokens stop counting, as the service's may at any time. */
    public void forgetTokens() {
        loop.submit(() -> {
                    namespace.forgetTokens();
                    return completedFuture(true);
                })
                .join();
    }

    public int port() {
        return port;
    }

    /** For sends, WebSockets and metrics. */
    public int httpPort() {
        return httpPort;
    }

    public OptionalInt kafkaPort() {
        return kafkaPort;
    }

    public List<String> hubNames() {
        return namespace.hubs().stream().map(Hub::name).toList();
    }

    /** Stores an event from inside this process. */
    public CompletableFuture<Void> send(String hubName, @Nullable String key, byte[] body) {
        return CompletableFuture.runAsync(
                () -> {
                    Hub hub = namespace.hub(hubName);
                    namespace.publish(
                            hub,
                            hub.route(key),
                            List.of(new WireEvent(EventEncoder.event(key, body, null, Map.of()))),
                            key);
                },
                loop);
    }

    @Override
    public void close() throws IOException {
        captures.forEach(Capture::close);
        loop.close();
        storage.close();
    }

    private int listen(int wanted, Consumer<NetSocket> serve) throws IOException {
        return bound(
                wanted,
                loop.vertx()
                        .createNetServer(secured(new NetServerOptions()))
                        .connectHandler(socket -> {
                            namespace.count(((ConnectionBase) socket).channel());
                            serve.accept(socket);
                        })
                        .listen(wanted, options.listeners().address())
                        .map(NetServer::actualPort));
    }

    private int listenForHttp(int wanted) throws IOException {
        HttpServerOptions http = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setHttp2ClearTextEnabled(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setMaxWebSocketFrameSize(2 * Hub.MAX_MESSAGE_SIZE)
                .setWebSocketSubProtocols(List.of(Wire.WEB_SOCKET_PROTOCOL, "amqp"));
        return bound(
                wanted,
                loop.vertx()
                        .createHttpServer(secured(http))
                        .connectionHandler(connection -> namespace.count(((ConnectionBase) connection).channel()))
                        .requestHandler(new HttpPort(namespace, loop)::handle)
                        .listen(wanted, options.listeners().address())
                        .map(HttpServer::actualPort));
    }

    private <T extends NetServerOptions> T secured(T server) {
        server.setIdleTimeout(IDLE_SECONDS);
        options.listeners().tls().ifPresent(tls -> server.setSsl(true).setKeyCertOptions(tls));
        return server;
    }

    private void expire() {
        try {
            for (Hub hub : namespace.hubs()) {
                Instant cutOff = namespace
                        .now()
                        .minus(options.settings(hub.name()).retention().orElse(options.retention()));
                hub.partitions().forEach(partition -> partition.log().expire(cutOff));
            }
        } finally {
            loop.schedule(EXPIRY_INTERVAL, this::expire);
        }
    }

    private static int bound(int port, Future<Integer> binding) throws IOException {
        try {
            return binding.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException failed) {
            Throwable cause = requireNonNullElse(failed.getCause(), failed);
            String fix = cause instanceof BindException
                    ? "Stop what uses it, or choose another port."
                    : "Check the TLS certificate and key.";
            throw new IOException(
                    "The local hub cannot listen on port %d: %s. %s".formatted(port, cause.getMessage(), fix), cause);
        }
    }
}
