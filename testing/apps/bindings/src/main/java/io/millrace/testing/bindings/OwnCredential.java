package io.millrace.testing.bindings;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import reactor.core.publisher.Mono;

/** An app's own credential, which reads its token from a file. */
@Singleton
public class OwnCredential implements TokenCredential {
    @Override
    public Mono<AccessToken> getToken(TokenRequestContext request) {
        return Mono.fromCallable(() -> new AccessToken(
                Files.readString(Path.of(System.getenv("TOKEN_FILE"))),
                OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(10)));
    }
}
