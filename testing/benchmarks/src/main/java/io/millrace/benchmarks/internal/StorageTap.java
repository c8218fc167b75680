package io.millrace.benchmarks.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.FleetHistory;
import io.millrace.testing.internal.Journal;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between hosts and Azurite, to count their calls and see each checkpoint that is stored for the hub {@code events}. */
final class StorageTap implements AutoCloseable {
    private final EventLoop loop = new EventLoop();
    private final Vertx vertx = loop.vertx();
    private final HttpClient azurite = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(64));
    private final int azuritePort;
    final int port;
    private final Queue<FleetHistory.Checkpointed> checkpoints = new ConcurrentLinkedQueue<>();
    private final AtomicLong calls = new AtomicLong();

    StorageTap(int azuritePort) {
        this.azuritePort = azuritePort;
        this.port = vertx.createHttpServer(
                        new HttpServerOptions().setHttp2ClearTextEnabled(false).setMaxHeaderSize(16 << 10))
                .requestHandler(this::forward)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    String connectionString() {
        return Azurite.connectionString(port);
    }

    long calls() {
        return calls.get();
    }

    List<FleetHistory.Checkpointed> checkpoints() {
        return List.copyOf(checkpoints);
    }

    long backwardCheckpoints() {
        Map<String, Long> latest = new HashMap<>();
        long backward = 0;
        for (FleetHistory.Checkpointed stored : checkpoints) {
            backward += stored.sequenceNumber()
                            < requireNonNullElse(latest.put(stored.partition(), stored.sequenceNumber()), -1L)
                    ? 1
                    : 0;
        }
        return backward;
    }

    @Override
    public void close() {
        loop.close();
    }

    private void forward(HttpServerRequest request) {
        calls.incrementAndGet();
        long asked = Journal.micros(Instant.now());
        request.body()
                .compose(body -> azurite.request(request.method(), azuritePort, "127.0.0.1", request.uri())
                        .compose(onward -> {
                            onward.headers().setAll(request.headers());
                            return body.length() == 0 ? onward.send() : onward.send(body);
                        }))
                .compose(response -> response.body().compose(body -> {
                    String number = request.getHeader("x-ms-meta-sequencenumber");
                    if (number != null
                            && response.statusCode() / 100 == 2
                            && request.uri().contains("events")) {
                        stored(String.valueOf(request.path()), Long.parseLong(number), asked);
                    }
                    request.response()
                            .setStatusCode(response.statusCode())
                            .headers()
                            .setAll(response.headers())
                            .remove("transfer-encoding");
                    return request.response().end(body);
                }))
                .onFailure(failure -> request.connection().close());
    }

    private void stored(String blob, long sequenceNumber, long asked) {
        String partition = blob.replaceFirst(".*(/|%2F)", "");
        checkpoints.add(new FleetHistory.Checkpointed(partition, sequenceNumber, asked, Journal.micros(Instant.now())));
    }
}
