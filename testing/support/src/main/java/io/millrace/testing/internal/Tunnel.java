package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Something on loopback between a client and a server: a plain relay that can be cut, or an HTTP proxy. */
public final class Tunnel implements AutoCloseable {
    public final int port;

    /** The ports that the proxy was asked for. */
    public final Set<Integer> reached = ConcurrentHashMap.newKeySet();

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final NetClient client = vertx.createNetClient();
    private final Set<NetSocket> open = ConcurrentHashMap.newKeySet();
    private volatile boolean cut;
    private volatile long delayMillis;

    private Tunnel(Function<Tunnel, Future<Integer>> listen) {
        port = listen.apply(this).toCompletionStage().toCompletableFuture().join();
    }

    public static Tunnel to(int target) {
        return new Tunnel(tunnel -> tunnel.vertx
                .createNetServer()
                .connectHandler(socket -> tunnel.join(socket, target))
                .listen(0, "127.0.0.1")
                .map(NetServer::actualPort));
    }

    /** One that takes this long each way. */
    public static Tunnel delaying(int target, Duration oneWay) {
        Tunnel tunnel = to(target);
        tunnel.delayMillis = oneWay.toMillis();
        return tunnel;
    }

    public static Tunnel proxy(String user, String password) {
        String login = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        return new Tunnel(tunnel -> tunnel.vertx
                .createHttpServer()
                .requestHandler(request -> {
                    if (!login.equals(request.getHeader("Proxy-Authorization"))) {
                        request.response()
                                .setStatusCode(407)
                                .putHeader("Proxy-Authenticate", "Basic realm=\"test\"")
                                .end();
                        return;
                    }
                    int target = Integer.parseInt(request.uri().replaceFirst(".*:", ""));
                    tunnel.reached.add(target);
                    request.toNetSocket().onSuccess(socket -> tunnel.join(socket, target));
                })
                .listen(0, "127.0.0.1")
                .map(HttpServer::actualPort));
    }

    public void cut(boolean now) {
        cut = now;
        open.forEach(NetSocket::close);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** Whatever host was asked for, it goes no further than this machine. */
    private void join(NetSocket near, int target) {
        if (cut) {
            near.close();
            return;
        }
        open.add(near.pause().closeHandler(unused -> open.remove(near)));
        client.connect(target, "127.0.0.1").onFailure(failure -> near.close()).onSuccess(far -> {
            pipe(near, far);
            pipe(far, near);
        });
    }

    private void pipe(NetSocket from, NetSocket to) {
        if (delayMillis == 0) {
            from.pipeTo(to);
        } else {
            from.handler(bytes -> vertx.setTimer(delayMillis, due -> to.write(bytes)))
                    .endHandler(end -> to.close())
                    .resume();
        }
    }
}
