package io.millrace.client.internal;

import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.MalformedEventException;
import io.millrace.amqp.internal.WireEvent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Learns whether one namespace places keys by {@link KeyHash#partition}, from the keyed events that are read from it. That rule is confirmed
 * for the Standard tier only. Use it on the loop.
 */
public final class KeyEvidence {
    /** Another rule would agree so often by chance once in 2^40. */
    private static final double BITS_NEEDED = 40;
    /** So that a hub whose events prove nothing costs next to nothing. */
    private static final int LOOKED_AT_IN_A_BATCH = 4;

    /** By hub, the keys that have been in their place since the last that was not. */
    private final Map<String, Set<String>> inPlace = new HashMap<>();

    private boolean holds;

    public boolean holds() {
        return holds;
    }

    /** A key that is out of place may have been sent straight to its partition, so it only makes its hub begin again. */
    void observe(String hub, int partition, int partitions, List<WireEvent> events) {
        for (int i = 0; i < Math.min(events.size(), LOOKED_AT_IN_A_BATCH) && !holds && partitions > 1; i++) {
            String key = keyThatTheServicePlaced(events.get(i));
            if (key != null && KeyHash.partition(key, partitions) != partition) {
                inPlace.remove(hub);
            } else if (key != null) {
                Set<String> keys = inPlace.computeIfAbsent(hub, unused -> new HashSet<>());
                keys.add(key.toUpperCase(Locale.ROOT));
                holds = keys.size() * Math.log(partitions) / Math.log(2) >= BITS_NEEDED;
            }
        }
    }

    /** We have placed numbered events ourselves. */
    private static @Nullable String keyThatTheServicePlaced(WireEvent event) {
        try {
            return event.partitionKey()
                    .filter(key -> !event.properties().containsKey("millrace-seq"))
                    .orElse(null);
        } catch (MalformedEventException reportedByItsCall) {
            return null;
        }
    }
}
