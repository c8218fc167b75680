package io.millrace.localhub.internal.model;

import java.time.Instant;

/** Access to an address and all below it, until a time in Unix seconds. */
public record Grant(Address scope, long expiresAt) {
    public boolean allows(Address address, Instant now) {
        return !expired(now) && scope.contains(address);
    }

    public boolean expired(Instant now) {
        return now.getEpochSecond() >= expiresAt;
    }
}
