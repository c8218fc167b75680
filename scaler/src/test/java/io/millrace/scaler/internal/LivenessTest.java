package io.millrace.scaler.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.millrace.scaler.internal.targets.Processes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LivenessTest {
    @Test
    void anInstanceThatKeepsFailingItsLivenessCheckIsReplaced() throws IOException {
        List<String> log = new CopyOnWriteArrayList<>();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        try (Processes processes = new Processes(
                List.of("/bin/sh", "-c", "echo port $QUARKUS_HTTP_PORT; read never"),
                Map.of(),
                "1",
                log::add,
                now::get)) {
            processes.scaleTo(1);
            await().until(() -> !log.isEmpty());
            // The test answers in the instance's place.
            HttpServer health = HttpServer.create(
                    new InetSocketAddress(
                            InetAddress.getLoopbackAddress(),
                            Integer.parseInt(log.getFirst().replaceFirst(".*port ", ""))),
                    0);
            health.createContext("/q/health/live", exchange -> {
                exchange.sendResponseHeaders(503, -1);
                exchange.close();
            });
            health.start();
            try {
                await().atMost(Duration.ofSeconds(60)).until(() -> {
                    now.updateAndGet(time -> time.plusSeconds(10));
                    processes.scaleTo(1);
                    return log.stream().anyMatch(line -> line.startsWith("[2]"));
                });
            } finally {
                health.stop(0);
            }
        }

        assertThat(log).contains("Instance 1 fails its liveness check, so it is replaced.");
    }
}
