package io.millrace.client.internal;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Keeps a valid token on a connection for each hub that it uses. */
final class Tokens {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private record Put(CompletableFuture<?> accepted, Instant renewAt) {}

    private final HubConnection connection;
    private final EventLoop loop;
    private final ClientOptions options;
    private final Map<String, Put> byHub = new HashMap<>();

    Tokens(HubConnection connection, EventLoop loop, ClientOptions options) {
        this.connection = connection;
        this.loop = loop;
        this.options = options;
        loop.schedule(CHECK_INTERVAL, this::renew);
    }

    CompletableFuture<?> authorize(String hub) {
        return byHub.compute(
                        hub, (unused, put) -> put == null || put.accepted().isCompletedExceptionally() ? put(hub) : put)
                .accepted();
    }

    SasToken sign(String hub) {
        return connection
                .namespace
                .credential()
                .token(audience(hub), options.clock().instant().plus(options.tokenLifetime()));
    }

    /** Goes by the calendar, as expiry does, so that a laptop that slept renews at once. */
    private void renew() {
        if (connection.isClosed()) {
            return;
        }
        Instant now = options.clock().instant();
        byHub.replaceAll((hub, put) -> now.isBefore(put.renewAt()) ? put : put(hub));
        loop.schedule(CHECK_INTERVAL, this::renew);
    }

    /** Renews after a quarter of the lifetime, so that two renewals may fail before any link notices. */
    private Put put(String hub) {
        SasToken token = sign(hub);
        Map<String, Object> request = Map.of(
                "operation",
                "put-token",
                "type",
                "servicebus.windows.net:sastoken",
                "name",
                audience(hub),
                "expiration",
                Date.from(Instant.ofEpochSecond(token.expiresAt())));
        return new Put(
                connection.request(Wire.CBS, hub, request, token.text()),
                options.clock().instant().plus(options.tokenLifetime().dividedBy(4)));
    }

    private String audience(String hub) {
        return "sb://" + connection.namespace.host() + "/" + hub;
    }
}
