package io.millrace.access.internal;

import java.util.Optional;

/**
 * What a connection says of who to be in Entra ID. What it leaves out comes from Azure's usual variables.
 *
 * @param managed whether it asks for a managed identity in so many words
 */
public record Identity(
        boolean managed,
        Optional<String> clientId,
        Optional<String> resourceId,
        Optional<String> tenantId,
        Optional<String> clientSecret) {

    public static Identity in(Fields fields) {
        return new Identity(
                fields.get("Authentication")
                        .filter(kind -> kind.matches("(?i)managed ?identity"))
                        .isPresent(),
                fields.get("ClientId"),
                fields.get("ResourceId"),
                fields.get("TenantId"),
                fields.get("ClientSecret"));
    }

    public boolean isNamed() {
        return managed || clientId.isPresent() || resourceId.isPresent() || clientSecret.isPresent();
    }

    @Override
    public String toString() {
        return clientId.or(() -> resourceId).map(id -> "the identity " + id).orElse("the default identity");
    }
}
