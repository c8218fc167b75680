package io.millrace.amqp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Handler;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Sasl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PumpTest {
    @AutoClose
    final EventLoop loop = new EventLoop();

    @Test
    void heartbeatsKeepAnIdleConnectionThatSilenceWouldEnd() {
        CompletableFuture<String> withHeartbeats =
                connect(Duration.ofSeconds(6), socket -> pump(socket, Duration.ofSeconds(6), true));
        CompletableFuture<String> withSilence =
                connect(Duration.ofSeconds(10), socket -> socket.handler(ignored -> {}));

        assertThat(withSilence.join()).contains("idle");
        assertThat(withHeartbeats).isNotDone();
    }

    private CompletableFuture<String> connect(Duration idleTimeout, Handler<NetSocket> server) {
        return loop.vertx()
                .createNetServer()
                .connectHandler(server)
                .listen(0, "127.0.0.1")
                .compose(listening -> loop.vertx().createNetClient().connect(listening.actualPort(), "127.0.0.1"))
                .map(socket -> pump(socket, idleTimeout, false))
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private CompletableFuture<String> pump(NetSocket socket, Duration idleTimeout, boolean isServer) {
        CompletableFuture<String> closure = new CompletableFuture<>();
        Pump pump = new Pump(
                loop, ByteStream.of(socket), idleTimeout, sasl -> anonymous(sasl, isServer), new Pump.Listener() {
                    @Override
                    public void on(Event event) {}

                    @Override
                    public void turnEnded() {}

                    @Override
                    public void closed(String reason) {
                        closure.complete(reason);
                    }
                });
        pump.connection().setContainer("test");
        pump.connection().open();
        pump.flushSoon();
        return closure;
    }

    private static void anonymous(Sasl sasl, boolean isServer) {
        if (isServer) {
            AnonymousSasl.serve(sasl);
        } else {
            AnonymousSasl.request(sasl);
        }
    }
}
