package io.millrace.client.internal;

import io.millrace.access.internal.Network;
import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.Wire;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.ClientOptionsBase;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.TrustOptions;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Opens the socket or WebSocket to a namespace. */
final class Dialer {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int MAX_WEB_SOCKET_FRAME = 4 << 20;

    private Dialer() {}

    static Supplier<io.vertx.core.Future<ByteStream>> to(ConnectionString namespace, Network network, Vertx vertx) {
        if (!namespace.webSockets()) {
            NetClient client = vertx.createNetClient(
                    secured(new NetClientOptions().setHostnameVerificationAlgorithm("HTTPS"), namespace, network));
            return () -> client.connect(namespace.port(), namespace.host()).map(ByteStream::of);
        }
        WebSocketClient client = vertx.createWebSocketClient(secured(
                new WebSocketClientOptions().setVerifyHost(true).setMaxFrameSize(MAX_WEB_SOCKET_FRAME),
                namespace,
                network));
        // Vert.x's own handshake timeout is not always cancelled, and then closes a good connection.
        return () -> client.connect(new WebSocketConnectOptions()
                        .setHost(namespace.host())
                        .setPort(namespace.port())
                        .setURI(Wire.WEB_SOCKET_PATH)
                        .addSubProtocol(Wire.WEB_SOCKET_PROTOCOL))
                .timeout(2L * CONNECT_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
                .map(ByteStream::of);
    }

    private static <T extends ClientOptionsBase> T secured(T options, ConnectionString namespace, Network network) {
        options.setConnectTimeout(CONNECT_TIMEOUT_MILLIS).setSsl(!namespace.emulator());
        // BoringSSL decrypts in a fraction of the JDK's time. Netty has it for Linux with glibc, macOS and Windows.
        if (options.isSsl() && OpenSSLEngineOptions.isAvailable()) {
            options.setSslEngineOptions(new OpenSSLEngineOptions());
        }
        network.trust().ifPresent(trust -> options.setTrustOptions(TrustOptions.wrap(trust)));
        network.proxy().ifPresent(proxy -> {
            ProxyOptions via = new ProxyOptions().setHost(proxy.host()).setPort(proxy.port());
            options.setProxyOptions(
                    proxy.user().isEmpty() ? via : via.setUsername(proxy.user()).setPassword(proxy.password()));
        });
        return options;
    }
}
