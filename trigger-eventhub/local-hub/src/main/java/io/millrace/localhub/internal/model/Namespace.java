package io.millrace.localhub.internal.model;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Gate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The hubs of one local hub, with the gate and the throughput that they share. */
public final class Namespace {
    /** The Standard tier's limit, here over all protocols. */
    private static final int MAX_CONNECTIONS = 5000;

    private final Map<String, Hub> hubs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Gate gate;
    private final Throughput throughput;
    private final InstantSource clock;
    private int connections;
    private int tokensForgotten;

    public Namespace(List<Hub> hubs, Gate gate, Throughput.Units units, InstantSource clock) {
        hubs.forEach(hub -> this.hubs.put(hub.name(), hub));
        this.gate = gate;
        this.throughput = new Throughput(units, clock);
        this.clock = clock;
    }

    public Instant now() {
        return clock.instant();
    }

    public Gate gate() {
        return gate;
    }

    public Throughput throughput() {
        return throughput;
    }

    public Collection<Hub> hubs() {
        return hubs.values();
    }

    public Hub hub(String name) {
        Hub hub = hubs.get(name);
        if (hub == null) {
            throw notFound(name);
        }
        return hub;
    }

    /** Microsoft's clients stop retrying only if they find these words. */
    public static HubException notFound(Object entity) {
        return new HubException(
                HubException.Kind.NOT_FOUND, "The messaging entity '" + entity + "' could not be found.");
    }

    /** Stores events, unless the throughput units are spent. */
    public void publish(Hub hub, Partition partition, List<WireEvent> events, @Nullable String key) {
        if (!throughput.ingressWait().isZero()) {
            hub.traffic().throttled++;
            throw new HubException(
                    HubException.Kind.BUSY,
                    "The request was throttled: the namespace is over its throughput units. Error code : 50002. Wait 4 seconds, and try again.");
        }
        publishOnCredit(hub, partition, events, key);
    }

    /** Stores events whatever the units say, for a protocol that throttles by a pause afterwards. */
    public void publishOnCredit(Hub hub, Partition partition, List<WireEvent> events, @Nullable String key) {
        partition.append(events, key, now());
        long bytes = events.stream().mapToLong(event -> event.bytes().length).sum();
        throughput.received(events.size(), bytes);
        hub.traffic().eventsIn += events.size();
        hub.traffic().bytesIn += bytes;
    }

    /** Counts an event that was read, and returns whether the units allow another at once. */
    public boolean delivered(Hub hub, int bytes) {
        hub.traffic().eventsOut++;
        hub.traffic().bytesOut += bytes;
        return throughput.sent(bytes);
    }

    /** Counts a connection until it closes, and closes it at once if it is one too many. */
    public void count(io.netty.channel.Channel connection) {
        connection.closeFuture().addListener(closed -> connections--);
        if (++connections > MAX_CONNECTIONS) {
            connection.close();
        }
    }

    public int connections() {
        return connections;
    }

    public void forgetTokens() {
        tokensForgotten++;
    }

    /** A token counts only while this is what it was when the token was put. */
    public int tokensForgotten() {
        return tokensForgotten;
    }
}
