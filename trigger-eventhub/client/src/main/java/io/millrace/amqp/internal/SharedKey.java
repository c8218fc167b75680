package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A shared access rule's name and key. */
public record SharedKey(String rule, String key) implements Credential {
    @Override
    public SasToken token(String resource, Instant expiry) {
        String encoded = URLEncoder.encode(resource, UTF_8);
        return new SasToken(encoded, sign(encoded, expiry.getEpochSecond()), expiry.getEpochSecond(), rule);
    }

    public boolean signed(SasToken token) {
        byte[] expected = sign(token.encodedResource(), token.expiresAt()).getBytes(UTF_8);
        return token.rule().equals(rule)
                && MessageDigest.isEqual(expected, token.signature().getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "the key of " + rule;
    }

    private String sign(String encodedResource, long expiresAt) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            // The key looks like Base64, but the service signs with its text.
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return Base64.getEncoder()
                    .encodeToString(mac.doFinal((encodedResource + "\n" + expiresAt).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks HMAC-SHA256", e);
        }
    }
}
