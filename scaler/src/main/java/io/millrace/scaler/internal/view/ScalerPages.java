package io.millrace.scaler.internal.view;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.function.Supplier;

/** Serves the dashboard at {@code /}, Prometheus' metrics at {@code /metrics}, and KEDA's count at {@code /instances}. */
public final class ScalerPages {
    private static final String PLAIN = "text/plain; charset=utf-8";

    private ScalerPages() {}

    /** Returns the port. The server ends with {@code vertx}. */
    public static int serve(Vertx vertx, String address, int port, Supplier<Snapshot> latest) throws IOException {
        return Listening.on(
                address,
                port,
                "--port",
                vertx.createHttpServer()
                        .requestHandler(request -> answer(request, latest.get()))
                        .listen(port, address)
                        .map(server -> server.actualPort()));
    }

    private static void answer(HttpServerRequest request, Snapshot snapshot) {
        if (!request.method().equals(HttpMethod.GET)) {
            send(request, 405, PLAIN, "These pages are read-only.\n");
            return;
        }
        switch (String.valueOf(request.path())) {
            case "/" -> send(request, 200, "text/html; charset=utf-8", Dashboard.render(snapshot));
            case "/metrics" -> send(request, 200, "text/plain; version=0.0.4; charset=utf-8", Metrics.render(snapshot));
            // Never a default of 0, on which KEDA would stop the app.
            case "/instances" ->
                snapshot.wanted()
                        .ifPresentOrElse(
                                wanted -> send(request, 200, "application/json", "{\"instances\":" + wanted + "}"),
                                () -> send(request, 503, PLAIN, "The count is not known yet.\n"));
            default -> send(request, 404, PLAIN, "The pages are /, /metrics and /instances.\n");
        }
    }

    private static void send(HttpServerRequest request, int status, String type, String body) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", type)
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
                .end(body);
    }
}
