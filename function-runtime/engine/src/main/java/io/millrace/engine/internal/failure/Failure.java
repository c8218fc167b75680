package io.millrace.engine.internal.failure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Fatal;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.call.Undecodable;
import io.millrace.spi.Sink;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What can be told from an exception alone.
 *
 * @param signature the same for failures that are probably of one kind: their class, and where they were thrown
 */
public record Failure(Throwable error, Kind kind, String signature) {
    private static final Pattern THROTTLED = Pattern.compile("(?i)\\b(429|503)\\b|too many|throttl");

    public enum Kind {
        /** The body could not be decoded, so the function was not called. */
        UNDECODABLE,
        /** No retry can help: the event was rejected, is invalid, or has a cause in {@code retry.abort-on}. */
        REJECTED,
        /** A database refused the event's data. */
        BAD_DATA,
        /** Something could not be reached, or did not answer. */
        UNREACHABLE,
        UNKNOWN,
        /** The settings say never to give up. */
        WAIT,
        /** Give up, whatever else is known. */
        FATAL;

        /** Whether the same build would fail the same way again. */
        public boolean isCertain() {
            return this == UNDECODABLE || this == REJECTED;
        }
    }

    /** A call threw this. */
    public static Failure thrown(Throwable error, RetryPolicy policy) {
        Kind kind = error instanceof Fatal
                ? Kind.FATAL
                : policy.waitsOn(error)
                        ? Kind.WAIT
                        : policy.abortsOn(error)
                                ? Kind.REJECTED
                                : Failures.chain(error)
                                        .map(Failure::kindOf)
                                        .filter(known -> known != Kind.UNKNOWN)
                                        .findFirst()
                                        .orElse(Kind.UNKNOWN);
        return new Failure(error, kind, signatureOf(Failures.deepest(error)));
    }

    /** A call rejected an event for this reason. */
    public static Failure rejected(Throwable reason) {
        return reason instanceof Undecodable
                ? new Failure(requireNonNull(reason.getCause()), Kind.UNDECODABLE, "")
                : new Failure(reason, Kind.REJECTED, "");
    }

    private static Kind kindOf(Throwable cause) {
        return switch (cause) {
            case Sink.Unwritable unwritable -> Kind.REJECTED;
            case SQLTransientException again -> Kind.UNREACHABLE;
            case SQLException sql -> ofSqlState(requireNonNullElse(sql.getSQLState(), ""), sql);
            case SocketException unreachable -> Kind.UNREACHABLE;
            case UnknownHostException unreachable -> Kind.UNREACHABLE;
            // Bean validation is no dependency of ours, and every client has a class of its own for timeouts.
            default ->
                isA(cause, "jakarta.validation.ConstraintViolationException")
                        ? Kind.REJECTED
                        : cause.getClass().getName().contains("Timeout") ? Kind.UNREACHABLE : Kind.UNKNOWN;
        };
    }

    /** A missing parent row (23503) may be about to come, so it is worth the usual waits. */
    private static Kind ofSqlState(String state, SQLException error) {
        if (state.matches("(08|53|57).*")) {
            return Kind.UNREACHABLE;
        }
        boolean aboutData = state.matches("2[23].*")
                || error instanceof SQLDataException
                || error instanceof SQLIntegrityConstraintViolationException;
        return aboutData && !state.equals("23503") ? Kind.BAD_DATA : Kind.UNKNOWN;
    }

    private static boolean isA(Throwable cause, String className) {
        return Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals(className));
    }

    /** An HTTP client throws from one place for every status, but a plea to slow down is a kind apart. */
    private static String signatureOf(Throwable cause) {
        return cause.getClass().getName()
                + Failures.frames(cause.getStackTrace(), 1)
                + THROTTLED.matcher(Failures.describe(cause)).find();
    }
}
