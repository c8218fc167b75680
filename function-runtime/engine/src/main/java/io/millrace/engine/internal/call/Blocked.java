package io.millrace.engine.internal.call;

import io.millrace.common.internal.Problem;
import org.jspecify.annotations.Nullable;

/** Says that a call cannot be made until an operator has mended something. Its event waits, and never becomes a dead letter. */
public final class Blocked extends RuntimeException implements Problem.Explained {
    /** The message must quote no event. */
    public Blocked(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }
}
