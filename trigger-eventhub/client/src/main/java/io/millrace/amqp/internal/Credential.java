package io.millrace.amqp.internal;

import java.time.Instant;

/** Gives the tokens that open a hub. */
public interface Credential {
    /** A token for a resource. One that was signed elsewhere keeps its own resource and expiry. */
    SasToken token(String resource, Instant expiry);
}
