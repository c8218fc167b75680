package io.millrace.scaler.internal.targets;

import io.millrace.common.internal.Failures;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks a local instance whether it is alive, as Kubernetes would. An app with no such page never fails. */
final class Liveness {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final int FAILURES_ALLOWED = 2;
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final List<Integer> ports;
    private final AtomicInteger failures = new AtomicInteger();
    private Instant askedAt = Instant.MIN;

    /** The page is on one of these ports. */
    Liveness(List<Integer> ports) {
        this.ports = ports;
    }

    /** It goes by earlier answers, and never waits. */
    boolean hasFailed(Instant now) {
        if (!now.isBefore(askedAt.plus(INTERVAL))) {
            askedAt = now;
            ports.forEach(this::ask);
        }
        return failures.get() > FAILURES_ALLOWED;
    }

    private void ask(int port) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/q/health/live"))
                .timeout(INTERVAL)
                .build();
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding()).whenComplete((response, failure) -> {
            if (failure == null
                    ? response.statusCode() == 503
                    : Failures.unwrap(failure) instanceof HttpTimeoutException) {
                failures.incrementAndGet();
            } else if (failure == null && response.statusCode() == 200) {
                failures.set(0);
            }
        });
    }
}
