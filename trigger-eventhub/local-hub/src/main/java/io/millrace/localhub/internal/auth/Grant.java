package io.millrace.localhub.internal.auth;

import io.millrace.amqp.internal.Wire;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rights to an address and all below it, until a time in Unix seconds. */
public record Grant(Address scope, Set<Right> rights, long expiresAt) {
    /** Why this is not enough, if it is not. With no right named, any will do. */
    public Optional<String> refusal(Address address, @Nullable Right right, Instant now) {
        if (now.getEpochSecond() >= expiresAt) {
            return Optional.of("The token has expired.");
        }
        if (!scope.contains(address)) {
            return Optional.of("The token is for another resource.");
        }
        return right == null || rights.contains(right) || rights.contains(Right.MANAGE)
                ? Optional.empty()
                : Optional.of("The token lacks the right to " + right.name().toLowerCase(Locale.ROOT) + ".");
    }

    public Grant require(Address address, @Nullable Right right, Instant now) {
        refusal(address, right, now).ifPresent(reason -> {
            throw Gate.unauthorized(reason);
        });
        return this;
    }

    /** What it allows at {@code $management}, where clients sign for the hub or for the hub's own node. */
    public Grant forManagement() {
        return scope.matches("*", Wire.MANAGEMENT)
                ? new Grant(new Address(scope.parts().subList(0, 1)), rights, expiresAt)
                : this;
    }
}
