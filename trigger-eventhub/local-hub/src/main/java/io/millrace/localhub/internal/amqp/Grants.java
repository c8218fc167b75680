package io.millrace.localhub.internal.amqp;

import io.millrace.amqp.internal.HubException;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.auth.Grant;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.model.Namespace;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The tokens put on one connection. They outlive the links that carried them. */
final class Grants {
    private static final int MAX_TOKENS = 20_000;
    private final Namespace namespace;
    private final String peer;
    private final Map<Address, Grant> byAudience = new HashMap<>();
    private int tokensForgotten;

    Grants(Namespace namespace, String peer) {
        this.namespace = namespace;
        this.peer = peer;
    }

    void put(String token, Address audience) {
        Grant grant = verify(token).require(audience, null, namespace.now());
        if (!audience.parts().isEmpty() && !Nodes.isNode(audience)) {
            namespace.hub(audience.part(0));
        }
        if (byAudience.size() >= MAX_TOKENS && !byAudience.containsKey(audience)) {
            throw new HubException(HubException.Kind.OVER_QUOTA, "A connection may hold " + MAX_TOKENS + " tokens.");
        }
        held().put(audience, grant);
    }

    Grant verify(String token) {
        return namespace.gate().verify(token, peer);
    }

    /** Checks access now, and returns the same check for as long as the link lives. */
    Runnable require(Address address, Right right) {
        Runnable check = () -> {
            Instant now = namespace.now();
            String reason = "No token for '" + address + "' was put.";
            for (int depth = 0; depth <= address.parts().size(); depth++) {
                Grant grant = held().get(new Address(address.parts().subList(0, depth)));
                if (grant != null) {
                    Optional<String> refusal = grant.refusal(address, right, now);
                    if (refusal.isEmpty()) {
                        return;
                    }
                    reason = refusal.get();
                }
            }
            throw new HubException(HubException.Kind.UNAUTHORIZED, reason);
        };
        check.run();
        return check;
    }

    private Map<Address, Grant> held() {
        if (tokensForgotten != namespace.tokensForgotten()) {
            tokensForgotten = namespace.tokensForgotten();
            byAudience.clear();
        }
        return byAudience;
    }
}
