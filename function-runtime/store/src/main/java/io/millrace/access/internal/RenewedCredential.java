package io.millrace.access.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Gives a token that is still good at once, and fetches the next in the background. azure-core would fetch it inside a
 * request, so that a slow Entra ID would hold up a heartbeat.
 */
final class RenewedCredential implements TokenCredential {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final TokenCredential source;
    private final InstantSource clock;
    private final Map<List<String>, Renewal> byScopes = new ConcurrentHashMap<>();

    RenewedCredential(TokenCredential source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
    }

    @Override
    public Mono<AccessToken> getToken(TokenRequestContext request) {
        // Claims say that the service has refused the token that we hold.
        return request.getClaims() != null
                ? source.getToken(request)
                : Mono.fromFuture(
                        () -> byScopes.computeIfAbsent(List.copyOf(request.getScopes()), scopes -> new Renewal())
                                .token(request),
                        true);
    }

    private final class Renewal {
        private CompletableFuture<AccessToken> latest = failedFuture(new IllegalStateException());
        private @Nullable AccessToken held;
        private Instant fetchAt = Instant.MIN;

        synchronized CompletableFuture<AccessToken> token(TokenRequestContext request) {
            Instant now = clock.instant();
            if (latest.isDone() && !now.isBefore(fetchAt)) {
                latest = source.getToken(request).toFuture().whenComplete((token, failure) -> fetched(token));
            }
            return held != null && now.isBefore(held.getExpiresAt().toInstant()) ? completedFuture(held) : latest;
        }

        private synchronized void fetched(@Nullable AccessToken token) {
            held = token == null ? held : token;
            fetchAt = token == null
                    ? clock.instant().plus(RETRY)
                    : Access.renewalTime(token.getExpiresAt().toInstant(), clock.instant());
        }
    }
}
