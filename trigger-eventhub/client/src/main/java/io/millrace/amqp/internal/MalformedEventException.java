package io.millrace.amqp.internal;

/** Says that an event's bytes are not AMQP that we can read. */
public final class MalformedEventException extends RuntimeException {
    public MalformedEventException(String message) {
        super(message);
    }
}
