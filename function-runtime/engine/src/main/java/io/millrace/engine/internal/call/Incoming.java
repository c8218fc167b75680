package io.millrace.engine.internal.call;

import io.millrace.api.Event;
import org.jspecify.annotations.Nullable;

/** An event as a trigger hands it to the engine. */
public interface Incoming extends Event<byte[]> {
    /** The whole event as its broker stored it: what a dead letter keeps. */
    byte[] original();

    /** What {@link #original} would be if the event had this body. */
    default byte[] originalWith(byte[] body) {
        return body;
    }

    /** Whether {@link #body} is known not to throw, and so can be left until a function asks for it. */
    default boolean hasPlainBody() {
        return false;
    }

    /** One of its {@link #properties}, which may be quicker to find than all. */
    default @Nullable Object property(String name) {
        return properties().get(name);
    }

    /** The length of {@link #original}. */
    default int size() {
        return original().length;
    }

    default Position position() {
        return new Position(sequenceNumber(), offset(), enqueuedTime());
    }

    /** Its place among the events of its lane. Only a lane that is fed from several logs needs numbers of its own. */
    default long laneNumber() {
        return sequenceNumber();
    }

    /** Whether it is finished without a call, as a copy of an earlier event is. */
    default boolean isPassed() {
        return false;
    }

    /** Names it for an operator. It quotes nothing of the event. */
    default String subject() {
        return "Event " + sequenceNumber();
    }

    /** Tells its dead letter from others at the same position, such as that of a joined hub. Empty for most events. */
    default String part() {
        return "";
    }

    /** Who sent it and with what number, if it is an output that is to take effect once. */
    default @Nullable String stamp() {
        return null;
    }

    /** What such an output says of the time of its origin. */
    default @Nullable String originTime() {
        return null;
    }

    /** Which try this is, from 1, for an event whose trigger does the counting. */
    default int attempt() {
        return 1;
    }
}
