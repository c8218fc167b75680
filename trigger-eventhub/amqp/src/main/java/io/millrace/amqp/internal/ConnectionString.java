package io.millrace.amqp.internal;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Where a namespace is, and the secret that opens it.
 *
 * @param emulator whether to use plain TCP instead of TLS
 */
public record ConnectionString(
        String host, int port, boolean emulator, Credential credential, Optional<String> entityPath) {
    private static final String EXAMPLE =
            "Endpoint=sb://NAME.servicebus.windows.net/;SharedAccessKeyName=...;SharedAccessKey=...";

    /** Throws {@link IllegalArgumentException} with a message that names the setting and quotes none of its value. */
    public static ConnectionString parse(String setting, String text) {
        Function<String, IllegalArgumentException> invalid = cause -> new IllegalArgumentException(
                "%s %s. Copy a connection string from the namespace's Shared access policies, or from the output of 'millrace hub'. It looks like %s"
                        .formatted(setting, cause, EXAMPLE));
        Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String pair : text.split(";", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isBlank()) {
                fields.put(parts[0].strip(), parts[1].strip());
            } else if (parts.length == 1 && !pair.isBlank()) {
                throw invalid.apply("is not a list of key=value pairs");
            }
        }
        String address = fields.get("Endpoint");
        if (address == null) {
            throw invalid.apply(
                    fields.containsKey("AccountName")
                            ? "is for a storage account, not for Event Hubs"
                            : "has no Endpoint");
        }
        URI endpoint = endpoint(address)
                .orElseThrow(() -> invalid.apply("has an Endpoint that is not sb://HOST or sb://HOST:PORT"));
        boolean emulator = Boolean.parseBoolean(fields.get("UseDevelopmentEmulator"));
        int port = endpoint.getPort() > 0 ? endpoint.getPort() : emulator ? 5672 : 5671;
        return new ConnectionString(
                endpoint.getHost().toLowerCase(Locale.ROOT),
                port,
                emulator,
                credential(fields, invalid),
                Optional.ofNullable(fields.get("EntityPath")));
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

    private static Credential credential(
            Map<String, String> fields, Function<String, IllegalArgumentException> invalid) {
        String rule = fields.get("SharedAccessKeyName");
        String key = fields.get("SharedAccessKey");
        String signature = fields.get("SharedAccessSignature");
        if (signature != null) {
            if (key != null) {
                throw invalid.apply("has both a SharedAccessKey and a SharedAccessSignature");
            }
            SasToken token = SasToken.parse(signature)
                    .orElseThrow(() -> invalid.apply("has a SharedAccessSignature that lacks sr, sig, se or skn"));
            return (resource, expiry) -> token;
        }
        if (rule == null || key == null) {
            throw invalid.apply(rule == null ? "has no SharedAccessKeyName" : "has no SharedAccessKey");
        }
        return new SharedKey(rule, key);
    }
}
