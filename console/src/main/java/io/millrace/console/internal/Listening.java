package io.millrace.console.internal;

import io.millrace.common.internal.Failures;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.concurrent.CompletionException;

/** Waits for a server to listen. */
public final class Listening {
    private Listening() {}

    /** Gives the port that it got. The server ends with {@code vertx}. */
    public static int serve(Vertx vertx, String address, int port, Handler<HttpServerRequest> pages)
            throws IOException {
        return on(
                address,
                port,
                "--port",
                vertx.createHttpServer()
                        .requestHandler(pages)
                        .listen(port, address)
                        .map(HttpServer::actualPort));
    }

    /** Gives the port that it got. {@code option} is the one that chooses it. */
    public static int on(String address, int port, String option, Future<Integer> listening) throws IOException {
        try {
            return listening.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException failed) {
            throw new IOException(
                    "Cannot listen on %s:%s (%s). Choose another port with %s."
                            .formatted(address, Integer.toString(port), Failures.message(failed), option),
                    failed);
        }
    }
}
