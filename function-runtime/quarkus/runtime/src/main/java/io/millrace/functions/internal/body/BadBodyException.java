package io.millrace.functions.internal.body;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An event's body is not what its function takes. Pages that may quote no event show this name alone. */
public final class BadBodyException extends IOException {
    public BadBodyException(String message) {
        super(message);
    }

    BadBodyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
