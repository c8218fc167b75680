package io.millrace.host.internal.trigger;

import io.millrace.engine.internal.call.Incoming;

/** One way in which senders choose a key's partition. Any thread may use it. */
public interface KeyRule {
    /** As the {@code key-placement} setting and the stored records name it. */
    String id();

    /** The index of the key's partition. {@code event} is one of the key's. */
    int partitionOf(String key, Incoming event, int partitions);

    /** Whether an event could have come from a sender that follows this rule. */
    boolean mayHavePlaced(Incoming event);
}
