package io.millrace.store.internal;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import io.millrace.access.internal.Access;
import io.millrace.common.internal.Problem;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Words the storage SDK's failures. Its own text is dropped, since that can quote a signature. */
public final class StorageErrors {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

    /** A failure of the service, or of the way to it, rather than of what was asked for. */
    public static final class Outage extends IOException implements Problem.Explained {
        Outage(@Nullable String message) {
            super(message);
        }
    }

    private StorageErrors() {}

    /** {@code place} is what was asked for, and {@code setting} is what led there. */
    public static IOException explain(Throwable failure, String place, String setting) {
        Throwable last = failure;
        for (Throwable cause : Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .toList()) {
            if (cause instanceof Access.NoToken) {
                return new Outage(cause.getMessage());
            }
            if (cause instanceof HttpResponseException refused) {
                int status = refused.getResponse().getStatusCode();
                String fix = status == 401 || status == 403
                        ? " Check the key in " + setting + " or the identity's role, and the account's network rules."
                        : "";
                String code = refused.getResponse().getHeaderValue(ERROR_CODE);
                String message = "Azure Storage answered %d (%s) for %s.%s".formatted(status, code, place, fix);
                // Such as a bad name or an archived blob, but not a container that is disabled or being deleted.
                boolean aboutOneThing =
                        status == 400 || (status == 409 && !String.valueOf(code).startsWith("Container"));
                return aboutOneThing ? new IOException(message) : new Outage(message);
            }
            if (cause instanceof SSLException) {
                return new Outage("The certificate of %s was refused. Check the host in %s, and millrace.trust-store."
                        .formatted(place, setting));
            }
            last = cause;
        }
        return new Outage("Cannot reach %s (%s). Check %s and the network."
                .formatted(place, last.getClass().getSimpleName(), setting));
    }
}
