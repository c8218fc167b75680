package io.millrace.localhub.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.SharedKey;
import io.millrace.localhub.internal.amqp.Peer;
import io.millrace.localhub.internal.http.SendApi;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** A running local hub. It listens on loopback only. */
public final class LocalHub implements Closeable {
    /** The key of Microsoft's emulator, so that a connection string outlives a restart. It is no secret. */
    public static final SharedKey KEY = new SharedKey("RootManageSharedAccessKey", "SAS_KEY_VALUE");

    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration EXPIRY_INTERVAL = Duration.ofSeconds(1);

    private final EventLoop loop = new EventLoop();
    private final Namespace namespace;
    private final HubOptions options;
    private final Closeable storage;
    private final int port;
    private final int httpPort;

    /** Serves hubs that the caller has made, and closes {@code storage} at the end. */
    public LocalHub(List<Hub> hubs, HubOptions options, Closeable storage) throws IOException {
        this.namespace = new Namespace(hubs, KEY, options.clock());
        this.options = options;
        this.storage = storage;
        NetServerOptions amqp = new NetServerOptions();
        HttpServerOptions http =
                new HttpServerOptions().setHandle100ContinueAutomatically(true).setHttp2ClearTextEnabled(false);
        options.tls()
                .ifPresent(tls -> List.of(amqp, http)
                        .forEach(server -> server.setSsl(true).setKeyCertOptions(tls)));
        try {
            expire();
            port = listening(
                    options.port(),
                    loop.vertx()
                            .createNetServer(amqp)
                            .connectHandler(socket -> Peer.serve(namespace, loop, socket))
                            .listen(options.port(), LOOPBACK)
                            .map(NetServer::actualPort));
            httpPort = listening(
                    options.httpPort(),
                    loop.vertx()
                            .createHttpServer(http)
                            .requestHandler(new SendApi(namespace)::handle)
                            .listen(options.httpPort(), LOOPBACK)
                            .map(HttpServer::actualPort));
        } catch (IOException failure) {
            loop.close();
            throw failure;
        }
    }

    /** Serves the hubs in a folder, after creating those of {@code partitionsByHub} that it lacks. */
    public static LocalHub start(Path folder, Map<String, Integer> partitionsByHub, HubOptions options)
            throws IOException {
        HubFolder storage = new HubFolder(folder);
        try {
            for (var hub : partitionsByHub.entrySet()) {
                storage.ensure(hub.getKey(), hub.getValue(), options.clock().instant());
            }
            return new LocalHub(storage.openAll(), options, storage);
        } catch (IOException | RuntimeException failure) {
            storage.close();
            throw failure;
        }
    }

    public static boolean exists(Path folder, String hub) {
        return HubFolder.holds(folder, hub);
    }

    public String connectionString() {
        return "Endpoint=sb://localhost:%s;SharedAccessKeyName=%s;SharedAccessKey=%s%s"
                .formatted(
                        Integer.toString(port),
                        KEY.rule(),
                        KEY.key(),
                        options.tls().isPresent() ? "" : ";UseDevelopmentEmulator=true");
    }

    public int port() {
        return port;
    }

    public int httpPort() {
        return httpPort;
    }

    public List<String> hubNames() {
        return namespace.hubs().stream().map(Hub::name).toList();
    }

    @Override
    public void close() throws IOException {
        loop.close();
        storage.close();
    }

    private void expire() {
        Instant cutOff = namespace.now().minus(options.retention());
        try {
            namespace
                    .hubs()
                    .forEach(hub -> hub.partitions()
                            .forEach(partition -> partition.log().expire(cutOff)));
        } finally {
            loop.schedule(EXPIRY_INTERVAL, this::expire);
        }
    }

    private static int listening(int port, Future<Integer> bound) throws IOException {
        try {
            return bound.toCompletionStage().toCompletableFuture().join();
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
