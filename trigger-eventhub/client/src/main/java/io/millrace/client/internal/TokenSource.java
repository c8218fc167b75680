package io.millrace.client.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.Wire;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives a namespace's tokens, on the loop. */
interface TokenSource {
    /** A token, which is a secret, with the name that {@code $cbs} knows its kind by. */
    record Token(String type, String text, Instant expiry) {
        @Override
        public String toString() {
            return "a " + type;
        }
    }

    CompletableFuture<Token> token(String audience);

    static TokenSource of(ConnectionString namespace, ClientOptions options, EventLoop loop) {
        return switch (namespace.authentication()) {
            case Authentication.Sas sas ->
                audience -> {
                    SasToken token = sas.credential()
                            .token(audience, options.clock().instant().plus(options.tokenLifetime()));
                    return completedFuture(new Token(
                            "servicebus.windows.net:sastoken", token.text(), Instant.ofEpochSecond(token.expiresAt())));
                };
            case Authentication.Entra entra -> {
                // One token serves every audience.
                TokenCredential credential = options.access().credential(entra.identity(), options.clock());
                yield audience -> {
                    var token = credential
                            .getToken(new TokenRequestContext().addScopes(Wire.ENTRA_AUDIENCE + "/.default"))
                            .toFuture();
                    return token.handleAsync(TokenSource::jwt, token.isDone() ? Runnable::run : loop);
                };
            }
        };
    }

    private static Token jwt(@Nullable AccessToken token, @Nullable Throwable failure) {
        if (token == null) {
            throw new HubException(
                    HubException.Kind.UNAUTHORIZED,
                    String.valueOf(requireNonNull(failure).getMessage()));
        }
        return new Token("jwt", token.getToken(), token.getExpiresAt().toInstant());
    }
}
