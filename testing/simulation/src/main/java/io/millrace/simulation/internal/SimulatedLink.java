package io.millrace.simulation.internal;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** A receiver's link to one partition of the simulated hub. */
final class SimulatedLink implements Subscription {
    private static final Duration LATENCY = Duration.ofMillis(3);

    final Machine machine;
    final StartPosition start;
    boolean silent;

    private final World world;
    private final Listener listener;
    private @Nullable NavigableMap<Long, SentEvent> kept;
    private long next;
    private int credit;
    private boolean delivering;
    private boolean ended;
    private boolean closed;

    SimulatedLink(World world, Machine machine, StartPosition start, Listener listener, boolean silent) {
        this.world = world;
        this.machine = machine;
        this.start = start;
        this.listener = listener;
        this.silent = silent;
    }

    @Override
    public void request(int events) {
        credit += events;
        deliverSoon();
    }

    @Override
    public void close() {
        closed = true;
    }

    boolean isOpen() {
        return !ended && !closed;
    }

    void attached(NavigableMap<Long, SentEvent> events, long first) {
        kept = events;
        next = first;
        tell(listener::opened);
        deliverSoon();
    }

    void deliverSoon() {
        if (!delivering) {
            delivering = true;
            world.after(LATENCY, this::deliver);
        }
    }

    void fail(HubException.Kind kind, String message) {
        if (!ended) {
            ended = true;
            tell(() -> listener.failed(new HubException(kind, message)));
        }
    }

    private void deliver() {
        delivering = false;
        if (kept == null || !isOpen() || silent || machine.cutOffFromHub) {
            return;
        }
        List<WireEvent> batch = kept.tailMap(next).values().stream()
                .limit(Math.min(credit, 200))
                .map(event -> event.wire)
                .toList();
        if (!batch.isEmpty()) {
            credit -= batch.size();
            next = batch.getLast().sequenceNumber() + 1;
            tell(() -> listener.received(batch));
            deliverSoon();
        }
    }

    private void tell(Runnable news) {
        machine.schedule(LATENCY, () -> {
            if (!closed) {
                news.run();
            }
        });
    }
}
