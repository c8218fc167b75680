package io.millrace.localhub.internal.auth;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.SharedKey;
import java.security.PublicKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whom to let in. A refusal is a {@link HubException}.
 *
 * @param ipRules of which the first that matches decides; an address that none matches is accepted
 * @param issuer the key that signs JWTs, if any are to be taken
 */
public record Gate(List<AccessRule> rules, List<IpRule> ipRules, Optional<PublicKey> issuer) {
    /** The key of Microsoft's emulator, so that a connection string outlives a restart. It is no secret. */
    public static final SharedKey EMULATOR_KEY = new SharedKey("RootManageSharedAccessKey", "SAS_KEY_VALUE");

    public static final Gate OPEN =
            new Gate(List.of(new AccessRule(EMULATOR_KEY, "", Set.of(Right.MANAGE))), List.of(), Optional.empty());

    public void admit(String peer) {
        if (!ipRules.stream()
                .filter(rule -> rule.matches(peer))
                .findFirst()
                .map(IpRule::accepts)
                .orElse(true)) {
            throw unauthorized("The address " + peer + " is rejected by an IP rule.");
        }
    }

    /** What a token from this peer is good for. It may have expired. */
    public Grant verify(String token, String peer) {
        admit(peer);
        Optional<SasToken> sas = SasToken.parse(token);
        if (sas.isPresent()) {
            return verify(sas.get());
        }
        if (!token.contains(".")) {
            throw unauthorized("The token is missing or malformed.");
        }
        return Jwt.verify(
                token.replaceFirst("^Bearer ", ""),
                issuer.orElseThrow(() -> unauthorized("This hub takes no JWT, since its config names no tokenKey.")));
    }

    public boolean takesTheEmulatorKey() {
        return rules.stream().anyMatch(rule -> rule.key().key().equals(EMULATOR_KEY.key()));
    }

    private Grant verify(SasToken token) {
        // Some clients sign the host and path with no scheme.
        Address signedFor =
                Address.parse(token.resource().contains("://") ? token.resource() : "sb://" + token.resource());
        AccessRule rule = rules.stream()
                .filter(candidate -> candidate.key().signed(token))
                .min(Comparator.comparing(
                        candidate -> !Address.parse(candidate.hub()).contains(signedFor)))
                .orElseThrow(() -> unauthorized("The token has an invalid signature."));
        Address ruled = Address.parse(rule.hub());
        if (!ruled.contains(signedFor) && !signedFor.contains(ruled)) {
            throw unauthorized("The token's rule is for another hub.");
        }
        return new Grant(ruled.contains(signedFor) ? signedFor : ruled, rule.rights(), token.expiresAt());
    }

    static HubException unauthorized(String reason) {
        return new HubException(HubException.Kind.UNAUTHORIZED, reason);
    }
}
