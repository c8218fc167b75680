package io.millrace.localhub.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.Wire;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Base64;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks a token that stands in for one of Entra ID's: RS256, for Event Hubs, with Azure's role names in {@code roles}. */
final class Jwt {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, Right> ROLES = Map.of(
            "Azure Event Hubs Data Sender", Right.SEND,
            "Azure Event Hubs Data Receiver", Right.LISTEN,
            "Azure Event Hubs Data Owner", Right.MANAGE);

    private Jwt() {}

    static Grant verify(String token, PublicKey issuer) {
        JsonNode claims = claims(token.split("\\.", -1), issuer)
                .orElseThrow(() -> Gate.unauthorized("The token is malformed, or has an invalid signature."));
        if (!claims.path("aud").asText().replaceFirst("/$", "").equals(Wire.ENTRA_AUDIENCE)) {
            throw Gate.unauthorized("The token is for another service.");
        }
        Set<Right> rights = EnumSet.noneOf(Right.class);
        claims.path("roles")
                .forEach(role -> Optional.ofNullable(ROLES.get(role.asText())).ifPresent(rights::add));
        if (rights.isEmpty()) {
            throw Gate.unauthorized("The token has no Event Hubs role.");
        }
        return new Grant(
                Address.parse(claims.path("scope").asText("")),
                rights,
                claims.path("exp").asLong());
    }

    /** The header is not read: whatever it names, only the issuer's key and algorithm count. */
    private static Optional<JsonNode> claims(String[] parts, PublicKey issuer) {
        try {
            if (parts.length != 3) {
                return Optional.empty();
            }
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(issuer);
            signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            return signature.verify(Base64.getUrlDecoder().decode(parts[2]))
                    ? Optional.of(JSON.readTree(Base64.getUrlDecoder().decode(parts[1])))
                    : Optional.empty();
        } catch (GeneralSecurityException | IOException | IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
