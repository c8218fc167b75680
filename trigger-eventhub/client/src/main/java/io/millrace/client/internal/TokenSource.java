package io.millrace.client.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.SasToken;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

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
            case Authentication.Entra entra ->
                new EntraTokens(options.access().credential(entra.identity()), options.clock(), loop);
        };
    }

    /** When a token is worth replacing: after a quarter of what is left of it, so that several tries may fail unnoticed. */
    static Instant renewalTime(Token token, Instant now) {
        return now.plus(Collections.max(List.of(
                Duration.ofSeconds(1), Duration.between(now, token.expiry()).dividedBy(4))));
    }
}
