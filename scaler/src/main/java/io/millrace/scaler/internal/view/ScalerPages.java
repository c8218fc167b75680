package io.millrace.scaler.internal.view;

import io.millrace.console.internal.ConsolePages;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Supplier;

/** Serves Prometheus' metrics at {@code /metrics} and KEDA's count at {@code /instances}, and leaves the rest to the console. */
public record ScalerPages(Supplier<Snapshot> latest, ConsolePages console) implements Handler<HttpServerRequest> {
    @Override
    public void handle(HttpServerRequest request) {
        switch (request.method() + " " + request.path()) {
            case "GET /metrics" ->
                ConsolePages.send(
                        request, 200, "text/plain; version=0.0.4; charset=utf-8", Metrics.render(latest.get()));
            // Never a default of 0, on which KEDA would stop the app.
            case "GET /instances" ->
                latest.get()
                        .wanted()
                        .ifPresentOrElse(
                                wanted -> ConsolePages.send(
                                        request, 200, "application/json", "{\"instances\":" + wanted + "}"),
                                () -> ConsolePages.send(
                                        request, 503, ConsolePages.PLAIN, "The count is not known yet.\n"));
            default -> console.handle(request);
        }
    }
}
