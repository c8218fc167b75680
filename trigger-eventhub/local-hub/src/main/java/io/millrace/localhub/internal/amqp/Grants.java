package io.millrace.localhub.internal.amqp;

import io.millrace.amqp.internal.HubException;
import io.millrace.localhub.internal.model.Address;
import io.millrace.localhub.internal.model.Grant;
import io.millrace.localhub.internal.model.Namespace;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The tokens put on one connection. They outlive the links that carried them. */
final class Grants {
    private final Namespace namespace;
    private final Map<Address, Grant> byScope = new HashMap<>();

    Grants(Namespace namespace) {
        this.namespace = namespace;
    }

    void put(String token, Address audience) {
        Grant grant = namespace.authorize(token, audience);
        if (!audience.parts().isEmpty() && !Nodes.isNode(audience)) {
            namespace.hub(audience.part(0));
        }
        byScope.put(grant.scope(), grant);
    }

    /** Checks access now, and returns the same check for as long as the link lives. */
    Runnable require(Address address) {
        Runnable check = () -> {
            Instant now = namespace.now();
            if (byScope.values().stream().noneMatch(grant -> grant.allows(address, now))) {
                throw new HubException(
                        HubException.Kind.UNAUTHORIZED, "No token for '" + address + "' was put, or it has expired.");
            }
        };
        check.run();
        return check;
    }
}
