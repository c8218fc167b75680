package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** An error from a hub, or on the way to one. Its message never holds a key or token. */
public final class HubException extends RuntimeException implements Problem.Explained {
    /** What the caller should do about an error, with the AMQP conditions that mean it. */
    public enum Kind {
        /** Anything unlisted too: giving up wrongly costs more than trying again wrongly. */
        TRANSIENT(500, "amqp:internal-error"),
        BUSY(503, "com.microsoft:server-busy"),
        UNAUTHORIZED(401, "amqp:unauthorized-access", "com.microsoft:auth-failed"),
        NOT_FOUND(404, "amqp:not-found"),
        STOLEN(410, "amqp:link:stolen"),
        TOO_LARGE(413, "amqp:link:message-size-exceeded"),
        BAD_POSITION(400, "com.microsoft:argument-error", "com.microsoft:georeplication:invalid-offset"),
        NO_SUCH_PARTITION(400, "com.microsoft:argument-out-of-range"),
        OVER_QUOTA(403, "amqp:resource-limit-exceeded"),
        DISABLED(403, "com.microsoft:entity-disabled"),
        /** The hub will never take this very message. It has no condition of its own: a client tells it by where the error came. */
        REJECTED(400),
        NOT_ALLOWED(400, "amqp:not-allowed", "amqp:decode-error", "amqp:not-implemented");

        public final int status;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> conditions;

        Kind(int status, String... conditions) {
            this.status = status;
            this.conditions = List.of(conditions);
        }

        public String condition() {
            return this == REJECTED ? NOT_ALLOWED.condition() : conditions.getFirst();
        }

        public static Kind of(String condition) {
            return Arrays.stream(values())
                    .filter(kind -> kind.conditions.contains(condition))
                    .findFirst()
                    .orElse(TRANSIENT);
        }
    }

    private final Kind kind;

    public HubException(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    /** Any failure as one of these, also from inside a future. */
    public static HubException of(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
        return cause instanceof HubException known ? known : new HubException(Kind.TRANSIENT, cause.toString());
    }

    public static HubException tooLarge(long size, long limit, String hub) {
        return new HubException(
                Kind.TOO_LARGE,
                "A message of %d bytes is over the limit of %d bytes of the hub '%s'. Make it smaller, or store it elsewhere and send its address."
                        .formatted(size, limit, hub));
    }

    public static Kind kindOf(Throwable failure) {
        return of(failure).kind;
    }

    /** Whether the same request may succeed later with nothing changed by a person. */
    public static boolean isRetryable(Throwable failure) {
        Kind kind = kindOf(failure);
        return kind == Kind.TRANSIENT || kind == Kind.BUSY;
    }

    /** Whether the hub will never take the message, whatever an operator mends. */
    public static boolean isAboutTheMessage(Throwable failure) {
        Kind kind = kindOf(failure);
        return kind == Kind.TOO_LARGE || kind == Kind.REJECTED;
    }

    public Kind kind() {
        return kind;
    }

    public ErrorCondition toCondition() {
        return new ErrorCondition(Symbol.valueOf(kind.condition()), getMessage());
    }
}
