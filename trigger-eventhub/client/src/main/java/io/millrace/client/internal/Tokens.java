package io.millrace.client.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.Wire;
import io.millrace.client.internal.TokenSource.Token;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps a valid token on a connection for each address that it uses. */
final class Tokens {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final HubConnection connection;
    private final TokenSource source;
    private final EventLoop loop;
    private final InstantSource clock;
    private final Map<String, Claim> byAudience = new HashMap<>();

    Tokens(HubConnection connection, TokenSource source, EventLoop loop, InstantSource clock) {
        this.connection = connection;
        this.source = source;
        this.loop = loop;
        this.clock = clock;
        loop.schedule(CHECK_INTERVAL, this::renew);
    }

    /** A key opens a whole hub. A role is checked for the very address, as Microsoft's clients have it. */
    CompletableFuture<?> authorize(String hub, String address) {
        boolean byRole = connection.namespace.authentication() instanceof Authentication.Entra;
        return byAudience
                .computeIfAbsent(audience(byRole ? address : hub), audience -> new Claim(hub, audience))
                .accepted();
    }

    void doubt(String hub) {
        byAudience.values().stream().filter(claim -> claim.hub.equals(hub)).forEach(claim -> claim.inForce = null);
    }

    /** The token that a management read carries. */
    CompletableFuture<Token> forReading(String hub) {
        return source.token(audience(hub));
    }

    /** Goes by the calendar, as expiry does, so that a laptop that slept renews at once. */
    private void renew() {
        if (!connection.isClosed()) {
            List.copyOf(byAudience.values()).forEach(Claim::renewIfDue);
            loop.schedule(CHECK_INTERVAL, this::renew);
        }
    }

    private String audience(String path) {
        return "sb://" + connection.namespace.host() + "/" + path;
    }

    private final class Claim {
        private final String hub;
        private final String audience;
        private CompletableFuture<?> putting = completedFuture(true);
        private @Nullable Token inForce;
        private Instant renewAt = Instant.MAX;

        Claim(String hub, String audience) {
            this.hub = hub;
            this.audience = audience;
        }

        CompletableFuture<?> accepted() {
            return inForce != null && clock.instant().isBefore(inForce.expiry()) ? completedFuture(true) : put();
        }

        void renewIfDue() {
            if (!clock.instant().isBefore(renewAt)) {
                put();
            }
        }

        private CompletableFuture<?> put() {
            if (putting.isDone()) {
                putting = source.token(audience)
                        .thenCompose(token ->
                                token.equals(inForce) && clock.instant().isBefore(token.expiry())
                                        // The source has no newer one yet, and is asked again at the next check.
                                        ? completedFuture(null)
                                        : send(token));
            }
            return putting;
        }

        private CompletableFuture<Void> send(Token token) {
            Map<String, Object> request = Map.of(
                    "operation",
                    "put-token",
                    "type",
                    token.type(),
                    "name",
                    audience,
                    "expiration",
                    Date.from(token.expiry()));
            Instant next = Access.renewalTime(token.expiry(), clock.instant());
            // A refused token is not worth putting again each second.
            renewAt = renewAt.equals(Instant.MAX) ? Instant.MAX : next;
            return connection.request(Wire.CBS, hub, request, token.text()).thenRun(() -> {
                inForce = token;
                renewAt = next;
            });
        }
    }
}
