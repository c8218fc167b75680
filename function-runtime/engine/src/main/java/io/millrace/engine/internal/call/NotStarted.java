package io.millrace.engine.internal.call;

/** Ends a call that had to wait, and by then might no longer start. Its events go back as they were. */
public final class NotStarted extends RuntimeException {
    public NotStarted() {
        super(null, null, false, false);
    }
}
