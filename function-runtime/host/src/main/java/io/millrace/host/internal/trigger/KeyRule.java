package io.millrace.host.internal.trigger;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.PlainEvent;
import java.time.Instant;
import java.util.Map;

/** One way in which senders choose a key's partition. Any thread may use it. */
public interface KeyRule {
    /** As the {@code key-placement} setting and the stored records name it. */
    String id();

    /** The index of the key's partition. {@code event} is one of the key's. */
    int partitionOf(String key, Incoming event, int partitions);

    /** Whether an event could have come from a sender that follows this rule. */
    boolean mayHavePlaced(Incoming event);

    /** For a key that is asked about by itself, with no event at hand. */
    default int partitionOf(String key, int partitions) {
        return partitionOf(key, PlainEvent.of("", new byte[0], Instant.EPOCH, Map.of()), partitions);
    }
}
