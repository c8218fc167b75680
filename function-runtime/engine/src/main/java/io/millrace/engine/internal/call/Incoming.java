package io.millrace.engine.internal.call;

import io.millrace.api.Event;

/** An event as a trigger hands it to the engine. */
public interface Incoming extends Event<byte[]> {
    /** The whole event as its broker stored it: what a dead letter keeps. */
    byte[] original();

    /** The length of {@link #original}. */
    default int size() {
        return original().length;
    }

    default Position position() {
        return new Position(sequenceNumber(), offset(), enqueuedTime());
    }
}
