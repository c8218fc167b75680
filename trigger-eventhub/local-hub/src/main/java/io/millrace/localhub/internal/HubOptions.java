package io.millrace.localhub.internal;

import io.vertx.core.net.KeyCertOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/**
 * How a local hub listens and keeps events.
 *
 * @param port for AMQP; 0 takes a free one, here and in {@code httpPort}
 */
public record HubOptions(
        int port, int httpPort, Optional<KeyCertOptions> tls, Duration retention, InstantSource clock) {
    public static final HubOptions DEFAULTS =
            new HubOptions(0, 0, Optional.empty(), Duration.ofDays(7), InstantSource.system());

    public HubOptions withPort(int port) {
        return new HubOptions(port, httpPort, tls, retention, clock);
    }

    public HubOptions withTls(KeyCertOptions tls) {
        return new HubOptions(port, httpPort, Optional.of(tls), retention, clock);
    }

    public HubOptions withClock(InstantSource clock) {
        return new HubOptions(port, httpPort, tls, retention, clock);
    }
}
