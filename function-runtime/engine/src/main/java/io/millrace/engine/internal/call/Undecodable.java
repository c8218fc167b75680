package io.millrace.engine.internal.call;

/** The reason for which a handler rejects an event that it could not decode, and so never passed to the function. */
public final class Undecodable extends RuntimeException {
    public Undecodable(Throwable cause) {
        super(null, cause, false, false);
    }
}
