package io.millrace.client.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Puts the service's errors into words that say what to do about them. */
final class Errors {
    private Errors() {}

    static HubException of(ConnectionString namespace, String hub, @Nullable ErrorCondition error) {
        return error == null || error.getCondition() == null
                ? new HubException(
                        Kind.TRANSIENT, "%s closed a link to '%s' and gave no reason.".formatted(namespace, hub))
                : of(
                        namespace,
                        hub,
                        Kind.of(error.getCondition().toString()),
                        requireNonNullElse(
                                error.getDescription(), error.getCondition().toString()));
    }

    static HubException of(ConnectionString namespace, String hub, Kind given, String said) {
        String reason = said.replaceAll("sig=[^&\\s]*", "sig=...").replaceAll("eyJ[\\w.-]{20,}", "...");
        // As in Microsoft's clients: without these words, it is a passing fault of the service's routing.
        Kind kind = given == Kind.NOT_FOUND && !said.contains("could not be found") ? Kind.TRANSIENT : given;
        return new HubException(
                kind,
                switch (kind) {
                    case UNAUTHORIZED ->
                        namespace.authentication() instanceof Authentication.Entra entra
                                ? "%s refused %s for the hub '%s' (%s) Give it the role Azure Event Hubs Data Receiver or Data Sender on the hub or its namespace. A role on a consumer group alone may not let it learn the hub's partitions."
                                        .formatted(namespace, entra.identity(), hub, reason)
                                : "%s refused the key for the hub '%s' (%s) Check SharedAccessKeyName and SharedAccessKey in the connection string, and that its policy may listen or send."
                                        .formatted(namespace, hub, reason);
                    case NOT_FOUND ->
                        namespace.isLocal()
                                ? "%s has no hub '%s'. Check the name, or start the local hub again with --hub %2$s:4."
                                        .formatted(namespace, hub)
                                : "%s has no hub '%s', or the hub lacks the consumer group (%s) Check the name, or create it."
                                        .formatted(namespace, hub, reason);
                    default -> "The hub '%s' at %s said: %s".formatted(hub, namespace, reason);
                });
    }

    static HubException unreachable(ConnectionString namespace, Throwable failure) {
        Throwable root = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .toList()
                .getLast();
        String fix = failure instanceof SSLException
                ? "A hub without TLS needs UseDevelopmentEmulator=true. Otherwise, check that the Endpoint's host is the one in the server's certificate and that the JDK or millrace.trust-store trusts it."
                : namespace.isLocal()
                        ? "Start the local hub with 'millrace hub', or correct the Endpoint in the connection string."
                        : "Check the Endpoint in the connection string, and that a firewall allows this port. Where only port 443 is open, set millrace.transport=websockets.";
        boolean noTls = failure instanceof SSLException
                && (root.getMessage() == null || root.getClass().getSimpleName().equals("NotSslRecordException"));
        String cause = noTls ? "it did not answer in TLS" : requireNonNullElse(root.getMessage(), root.toString());
        return new HubException(Kind.TRANSIENT, "Cannot connect to %s (%s). %s".formatted(namespace, cause, fix));
    }
}
