package io.millrace.engine.internal.call;

/** The reason for which an event becomes a dead letter at once, whatever the settings say. */
public final class Fatal extends RuntimeException {
    public Fatal(String message) {
        super(message, null, false, false);
    }
}
