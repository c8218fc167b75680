package io.millrace.amqp.internal;

import io.millrace.access.internal.Fields;
import io.millrace.access.internal.Identity;
import io.millrace.access.internal.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Where a namespace is, and the secret that opens it.
 *
 * @param emulator whether to use plain TCP instead of TLS
 */
public record ConnectionString(
        String host,
        int port,
        boolean emulator,
        boolean webSockets,
        Authentication authentication,
        Optional<String> entityPath) {
    private static final String EXAMPLE =
            "Endpoint=sb://NAME.servicebus.windows.net/;SharedAccessKeyName=...;SharedAccessKey=...";

    /** Narrower than a host may be, so that a key in the wrong setting is never taken for one, and shown. */
    private static final Pattern NAMESPACE =
            Pattern.compile("(?i)(sb://)?(localhost|[a-z0-9-]+\\.[a-z0-9.-]+)(:\\d+)?/?");

    public static ConnectionString parse(String setting, String text) {
        return parse(setting, text, false);
    }

    /** Takes a namespace's host for Entra ID too. Throws {@link IllegalArgumentException} with a message that names the setting and quotes none of its value. */
    public static ConnectionString parse(String setting, String text, boolean webSocketsByDefault) {
        Function<String, IllegalArgumentException> invalid = cause -> new IllegalArgumentException(
                "%s %s. Copy a connection string from the namespace's Shared access policies, or from the output of 'millrace hub'. It looks like %s; for Entra ID, give the host alone."
                        .formatted(setting, cause, EXAMPLE));
        Fields fields = Fields.parse(Settings.unquoted(text))
                .filter(found -> found.address().stream().allMatch(NAMESPACE.asMatchPredicate()))
                .orElseThrow(() -> invalid.apply("is not a list of key=value pairs"));
        String address = fields.address()
                .or(() -> fields.get("Endpoint"))
                .orElseThrow(() -> invalid.apply(
                        fields.get("AccountName").isPresent()
                                ? "is for a storage account, not for Event Hubs"
                                : "has no Endpoint"));
        URI endpoint = endpoint(address)
                .orElseThrow(() -> invalid.apply("has an Endpoint that is not sb://HOST or sb://HOST:PORT"));
        boolean emulator =
                Boolean.parseBoolean(fields.get("UseDevelopmentEmulator").orElse(""));
        boolean webSockets = fields.get("TransportType")
                .map("AmqpWebSockets"::equalsIgnoreCase)
                .orElse(webSocketsByDefault);
        int usualPort = webSockets ? emulator ? 80 : 443 : emulator ? 5672 : 5671;
        ConnectionString parsed = new ConnectionString(
                endpoint.getHost().toLowerCase(Locale.ROOT),
                endpoint.getPort() > 0 ? endpoint.getPort() : usualPort,
                emulator,
                webSockets,
                authentication(fields, invalid),
                fields.get("EntityPath"));
        if (emulator && !parsed.isLocal() && parsed.authentication() instanceof Authentication.Entra) {
            throw invalid.apply(
                    "has UseDevelopmentEmulator, which would send an Entra ID token to another machine without TLS");
        }
        return parsed;
    }

    /** Whether this is a hub on this machine, beside which checkpoints may be kept in a local folder by default. */
    public boolean isLocal() {
        return host.equals("localhost") || host.matches("127(\\.\\d+){3}") || host.equals("[::1]");
    }

    /** The hub to use when one is named, or when none is and {@code EntityPath} must say. */
    public String hub(String named) {
        if (named.isEmpty()) {
            return entityPath.orElseThrow(
                    () -> new IllegalArgumentException(
                            "No hub is named, and the connection string has no EntityPath. Name the hub, or add ';EntityPath=HUB'."));
        }
        if (entityPath.isPresent() && !entityPath.get().equalsIgnoreCase(named)) {
            throw new IllegalArgumentException(
                    "The connection string is for the hub '%s' alone (its EntityPath), not for '%s'. Use the namespace's connection string, or a named connection for each hub."
                            .formatted(entityPath.get(), named));
        }
        return named;
    }

    public String hub(String named, boolean entityPathWins) {
        return hub(entityPathWins && entityPath.isPresent() ? "" : named);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }

    private static Optional<URI> endpoint(String address) {
        try {
            return Optional.of(new URI(address.contains("://") ? address : "sb://" + address))
                    .filter(uri -> uri.getHost() != null && uri.getPort() <= 0xFFFF);
        } catch (URISyntaxException mayQuoteTheKey) {
            return Optional.empty();
        }
    }

    private static Authentication authentication(Fields fields, Function<String, IllegalArgumentException> invalid) {
        String rule = fields.get("SharedAccessKeyName").orElse(null);
        String key = fields.get("SharedAccessKey").orElse(null);
        String signature = fields.get("SharedAccessSignature").orElse(null);
        Identity identity = Identity.in(fields);
        // An Endpoint alone is more likely a string that a shell has cut at its first semicolon.
        if (rule == null
                && key == null
                && signature == null
                && (fields.address().isPresent() || identity.isNamed())) {
            return new Authentication.Entra(identity);
        }
        if (signature != null) {
            if (key != null) {
                throw invalid.apply("has both a SharedAccessKey and a SharedAccessSignature");
            }
            SasToken token = SasToken.parse(signature)
                    .orElseThrow(() -> invalid.apply("has a SharedAccessSignature that lacks sr, sig, se or skn"));
            return new Authentication.Sas((resource, expiry) -> token);
        }
        if (rule == null || key == null) {
            throw invalid.apply(rule == null ? "has no SharedAccessKeyName" : "has no SharedAccessKey");
        }
        return new Authentication.Sas(new SharedKey(rule, key));
    }
}
