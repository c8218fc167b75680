package io.millrace.client.internal;

import io.vertx.core.net.TrustOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/**
 * How a client connects.
 *
 * @param name what the service calls our receivers when it tells others about them
 * @param trust the certificates to trust in place of the JDK's
 * @param timeout for each request, after which the connection is given up
 */
public record ClientOptions(
        String name, Optional<TrustOptions> trust, Duration timeout, Duration tokenLifetime, InstantSource clock) {
    public static ClientOptions named(String name) {
        return new ClientOptions(
                name, Optional.empty(), Duration.ofSeconds(30), Duration.ofMinutes(60), InstantSource.system());
    }
}
