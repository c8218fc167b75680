package io.millrace.localhub.internal.model;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.SasToken;
import io.millrace.amqp.internal.SharedKey;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The hubs of one local hub, and the key that opens them. */
public final class Namespace {
    private final Map<String, Hub> hubs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final SharedKey key;
    private final InstantSource clock;

    public Namespace(List<Hub> hubs, SharedKey key, InstantSource clock) {
        hubs.forEach(hub -> this.hubs.put(hub.name(), hub));
        this.key = key;
        this.clock = clock;
    }

    public Instant now() {
        return clock.instant();
    }

    public Collection<Hub> hubs() {
        return hubs.values();
    }

    public Hub hub(String name) {
        Hub hub = hubs.get(name);
        if (hub == null) {
            // Microsoft's clients stop retrying only if they find these words.
            throw new HubException(Kind.NOT_FOUND, "The messaging entity '" + name + "' could not be found.");
        }
        return hub;
    }

    /** What a token allows, provided that it allows this address now. */
    public Grant authorize(String tokenText, Address address) {
        SasToken token =
                SasToken.parse(tokenText).orElseThrow(() -> unauthorized("The token is missing or malformed."));
        if (!key.signed(token)) {
            throw unauthorized("The token has an invalid signature.");
        }
        Grant grant = new Grant(Address.parse(token.resource()), token.expiresAt());
        if (!grant.allows(address, now())) {
            throw unauthorized(grant.expired(now()) ? "The token has expired." : "The token is for another resource.");
        }
        return grant;
    }

    private static HubException unauthorized(String reason) {
        return new HubException(Kind.UNAUTHORIZED, reason);
    }
}
