package io.millrace.engine.internal;

import io.millrace.api.Event;

/** An event as a trigger hands it to the engine. */
public interface Incoming extends Event<byte[]> {
    /** The whole event as its broker stored it: what it costs to hold, and what a dead letter keeps. */
    byte[] original();

    default Position position() {
        return new Position(sequenceNumber(), offset(), enqueuedTime());
    }
}
