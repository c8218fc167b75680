package io.millrace.amqp.internal;

import io.millrace.access.internal.Identity;

/** How a connection proves who it is. */
public sealed interface Authentication {
    record Sas(Credential credential) implements Authentication {}

    record Entra(Identity identity) implements Authentication {}
}
