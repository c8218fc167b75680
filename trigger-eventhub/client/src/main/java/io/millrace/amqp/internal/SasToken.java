package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A shared access signature.
 *
 * @param encodedResource exactly as it was signed, since clients differ in how they escape it
 * @param expiresAt in Unix seconds
 */
public record SasToken(String encodedResource, String signature, long expiresAt, String rule) {
    private static final String PREFIX = "SharedAccessSignature ";

    public static Optional<SasToken> parse(String text) {
        if (!text.startsWith(PREFIX)) {
            return Optional.empty();
        }
        Map<String, String> fields = new HashMap<>();
        for (String pair : text.substring(PREFIX.length()).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            fields.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        Function<String, String> field =
                name -> Optional.ofNullable(fields.get(name)).orElseThrow(IllegalArgumentException::new);
        try {
            SasToken token = new SasToken(
                    field.apply("sr"),
                    decode(field.apply("sig")),
                    Long.parseLong(field.apply("se")),
                    decode(field.apply("skn")));
            return token.resource().isEmpty() ? Optional.empty() : Optional.of(token);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    public String resource() {
        return decode(encodedResource);
    }

    /** The token as it is sent, which is a secret. */
    public String text() {
        return PREFIX
                + "sr=%s&sig=%s&se=%s&skn=%s"
                        .formatted(
                                encodedResource,
                                URLEncoder.encode(signature, UTF_8),
                                Long.toString(expiresAt),
                                URLEncoder.encode(rule, UTF_8));
    }

    @Override
    public String toString() {
        return "a token for " + encodedResource;
    }

    private static String decode(String value) {
        // Some clients leave a signature's plus signs unescaped.
        return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    }
}
