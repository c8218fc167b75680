package io.millrace.access.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.credential.TokenCredential;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The network that Azure is reached over, and the credentials that it is reached with. Any thread may call it. */
public final class Access {
    public static final Access DEFAULT = new Access(name -> Optional.empty(), Optional::empty);

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Says that Entra ID gave no token. Its message is fit to show. */
    public static final class NoToken extends RuntimeException {
        NoToken(String message) {
            super(message, null, false, false);
        }
    }

    private final Settings settings;
    private final Network network;
    private final Supplier<Optional<TokenCredential>> appsOwn;
    private final Map<Identity, TokenCredential> credentials = new ConcurrentHashMap<>();

    /** {@code appsOwn} serves every connection that names no identity. A bad setting throws {@link IllegalArgumentException}. */
    public Access(Settings settings, Supplier<Optional<TokenCredential>> appsOwn) {
        this.settings = settings;
        this.network = Network.from(settings);
        this.appsOwn = appsOwn;
    }

    public Network network() {
        return network;
    }

    /** It never blocks its caller, and fails with {@link NoToken}. */
    public TokenCredential credential(Identity identity, InstantSource clock) {
        TokenCredential explained = request -> Mono.defer(() ->
                        credentials.computeIfAbsent(identity, this::create).getToken(request))
                .subscribeOn(Schedulers.boundedElastic())
                .single()
                .timeout(PATIENCE)
                .onErrorMap(failure -> explain(identity, failure));
        return new RenewedCredential(explained, clock);
    }

    /** When a token is worth replacing: after a quarter of what is left of it, so that several tries may fail unnoticed. */
    public static Instant renewalTime(Instant expiry, Instant now) {
        return now.plus(Collections.max(
                List.of(Duration.ofSeconds(1), Duration.between(now, expiry).dividedBy(4))));
    }

    private TokenCredential create(Identity identity) {
        return (identity.isNamed() ? Optional.<TokenCredential>empty() : appsOwn.get())
                .orElseGet(() -> Identities.credential(identity, settings, network));
    }

    private NoToken explain(Identity identity, Throwable failure) {
        String said =
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        for (String secret : Stream.concat(
                        identity.clientSecret().stream(), settings.get("AZURE_CLIENT_SECRET").stream())
                .toList()) {
            said = said.replace(secret, "...").replace(URLEncoder.encode(secret, UTF_8), "...");
        }
        return new NoToken(
                "Entra ID gave no token for %s (%s). Check the AZURE_ variables, or use a connection string with a key."
                        .formatted(identity, said.lines().findFirst().orElse("")));
    }
}
