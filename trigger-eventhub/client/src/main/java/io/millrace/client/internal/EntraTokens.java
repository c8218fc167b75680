package io.millrace.client.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.Wire;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One token serves every audience, so it is fetched once for all of them. */
final class EntraTokens implements TokenSource {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final TokenCredential credential;
    private final InstantSource clock;
    private final EventLoop loop;
    private CompletableFuture<Token> latest = failedFuture(new IllegalStateException());
    private @Nullable Token held;
    private Instant fetchAt = Instant.MIN;

    EntraTokens(TokenCredential credential, InstantSource clock, EventLoop loop) {
        this.credential = credential;
        this.clock = clock;
        this.loop = loop;
    }

    /** A token that is still good is given at once, so that a slow or absent Entra ID holds nothing up. */
    @Override
    public CompletableFuture<Token> token(String audience) {
        Instant now = clock.instant();
        if (latest.isDone() && !now.isBefore(fetchAt)) {
            latest = credential
                    .getToken(new TokenRequestContext().addScopes(Wire.ENTRA_AUDIENCE + "/.default"))
                    .toFuture()
                    .handleAsync(this::fetched, loop);
        }
        return held != null && now.isBefore(held.expiry()) ? completedFuture(held) : latest;
    }

    private Token fetched(@Nullable AccessToken fetched, @Nullable Throwable failure) {
        if (fetched == null) {
            fetchAt = clock.instant().plus(RETRY);
            throw new HubException(
                    HubException.Kind.UNAUTHORIZED,
                    String.valueOf(requireNonNull(failure).getMessage()));
        }
        Token token =
                new Token("jwt", fetched.getToken(), fetched.getExpiresAt().toInstant());
        held = token;
        fetchAt = TokenSource.renewalTime(token, clock.instant());
        return token;
    }
}
