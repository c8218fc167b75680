package io.millrace.client.internal;

import io.millrace.amqp.internal.HubException;
import org.apache.qpid.proton.engine.Delivery;

/** What a connection tells the user of one of its links. */
interface LinkOwner {
    /** The hub that errors on the link are about. */
    String hub();

    default void opened() {}

    /** A delivery has arrived, grown or been given an outcome. */
    default void updated(Delivery delivery) {}

    default void turnEnded() {}

    /** The link or its connection is gone. */
    void ended(HubException reason);
}
