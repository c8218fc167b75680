package io.millrace.azure.internal.http;

import org.jspecify.annotations.Nullable;

/** Ends a call with a 400. Its message goes to the client, and so must tell nothing of the app's insides. */
public final class BadRequest extends IllegalArgumentException {
    public BadRequest(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
