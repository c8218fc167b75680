package io.millrace.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Fields;
import io.millrace.access.internal.Identity;
import io.millrace.access.internal.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class SlowEntraTest {
    @Test
    void aValidTokenIsUsedAtOnceWhileItsRenewalHangs() {
        AtomicInteger asked = new AtomicInteger();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        CompletableFuture<AccessToken> renewal = new CompletableFuture<>();
        AccessToken first =
                new AccessToken("first", OffsetDateTime.now(ZoneOffset.UTC).plusHours(1));
        TokenCredential entra = request -> asked.incrementAndGet() == 1 ? Mono.just(first) : Mono.fromFuture(renewal);
        TokenCredential credential = new Access(Settings.of(Map.of()), () -> Optional.of(entra))
                .credential(Identity.in(Fields.parse("").orElseThrow()), now::get);
        Supplier<String> token = () -> credential
                .getToken(new TokenRequestContext().addScopes("storage"))
                .block(Duration.ofSeconds(5))
                .getToken();
        assertThat(token.get()).isEqualTo("first");

        now.set(now.get().plus(Duration.ofMinutes(56)));
        assertThat(List.of(token.get(), token.get())).containsOnly("first");
        await().until(() -> asked.get() == 2);

        renewal.complete(
                new AccessToken("second", OffsetDateTime.now(ZoneOffset.UTC).plusHours(2)));
        await().until(() -> token.get().equals("second"));
        assertThat(asked).hasValue(2);
    }
}
