package io.millrace.client.internal;

import io.millrace.access.internal.Access;
import java.time.Duration;
import java.time.InstantSource;

/**
 * How a client connects.
 *
 * @param name what the service calls our receivers when it tells others about them
 * @param timeout for each request, after which the connection is given up
 * @param tokenLifetime of the tokens that we sign ourselves
 */
public record ClientOptions(String name, Access access, Duration timeout, Duration tokenLifetime, InstantSource clock) {
    public static ClientOptions named(String name, Access access) {
        return new ClientOptions(name, access, Duration.ofSeconds(30), Duration.ofMinutes(60), InstantSource.system());
    }
}
