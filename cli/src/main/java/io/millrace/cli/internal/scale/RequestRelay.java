package io.millrace.cli.internal.scale;

import io.millrace.console.internal.Listening;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Passes each connection to the next instance in turn. It reads nothing, so the instance's own limits hold. */
final class RequestRelay {
    private static final Duration RETRY = Duration.ofMillis(100);
    /** For a connection that comes while no instance listens yet. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final String NOBODY =
            "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 24\r\n\r\nNo instance is running.\n";

    private final Vertx vertx;
    private final NetClient client;
    private final Supplier<List<Integer>> ports;
    private final AtomicInteger turn = new AtomicInteger();

    RequestRelay(Vertx vertx, Supplier<List<Integer>> ports) {
        this.vertx = vertx;
        this.client = vertx.createNetClient();
        this.ports = ports;
    }

    /** Returns the port. */
    int listen(String address, int port) throws IOException {
        return Listening.on(
                address,
                port,
                "--http-port",
                vertx.createNetServer()
                        .connectHandler(caller ->
                                connect(caller.pause().exceptionHandler(gone -> {}), PATIENCE.dividedBy(RETRY)))
                        .listen(port, address)
                        .map(NetServer::actualPort));
    }

    private void connect(NetSocket caller, long triesLeft) {
        List<Integer> known = ports.get();
        if (known.isEmpty()) {
            retry(caller, triesLeft);
            return;
        }
        client.connect(known.get(Math.floorMod(turn.getAndIncrement(), known.size())), "127.0.0.1")
                .onFailure(refused -> retry(caller, triesLeft))
                .onSuccess(instance -> {
                    caller.pipeTo(instance);
                    instance.pipeTo(caller);
                });
    }

    private void retry(NetSocket caller, long triesLeft) {
        if (triesLeft > 0) {
            vertx.setTimer(RETRY.toMillis(), unused -> connect(caller, triesLeft - 1));
        } else {
            caller.handler(unread -> {}).resume().end(Buffer.buffer(NOBODY));
        }
    }
}
