package io.millrace.engine.internal.output;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.spi.Sink;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Writes all of a host's outputs, while later calls run. Any thread may send; the rest is for the loop. */
public final class Outbox {
    private final Loop loop;
    private final RandomGenerator random;
    private final Queue<Shipment> arrived = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean flushPosted = new AtomicBoolean();
    private final Map<Sink<?>, SinkQueue<?>> bySink = new LinkedHashMap<>();
    private final Map<Origin, List<Shipment>> settled = new LinkedHashMap<>();
    private @Nullable SinkQueue<?> lastUsed;

    /** {@code random} becomes the outbox's alone. */
    public Outbox(Loop loop, RandomGenerator random) {
        this.loop = loop;
        this.random = random;
    }

    /** Queues outputs behind those of their routes that were sent before. */
    public void send(Shipment shipment) {
        arrived.add(shipment);
        flushSoon();
    }

    /** Looks again at what could not be written, as after a lease has been renewed or a lane closed. */
    public void flushSoon() {
        if (!flushPosted.get() && !flushPosted.getAndSet(true)) {
            loop.execute(this::flush);
        }
    }

    /** What is holding an origin's outputs up. */
    public Optional<Problem> problem(Origin origin) {
        return bySink.values().stream()
                .flatMap(queue -> queue.problem(origin).stream())
                .findFirst();
    }

    private void flush() {
        flushPosted.set(false);
        for (Shipment shipment = arrived.poll(); shipment != null; shipment = arrived.poll()) {
            for (Parcel<?> parcel : shipment.parcels) {
                parcel.shipment = shipment;
                add(parcel);
            }
        }
        List.copyOf(bySink.values()).forEach(SinkQueue::write);
        bySink.values().removeIf(SinkQueue::isForgettable);
        lastUsed = null;
        if (!settled.isEmpty()) {
            var done = List.copyOf(settled.entrySet());
            settled.clear();
            done.forEach(ofOrigin -> ofOrigin.getKey().settled(ofOrigin.getValue()));
        }
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    private <T> void add(Parcel<T> parcel) {
        if (lastUsed == null || lastUsed.sink != parcel.sink) {
            lastUsed = bySink.computeIfAbsent(
                    parcel.sink, sink -> new SinkQueue<>(parcel.sink, loop, random, this::settle, this::flushSoon));
        }
        ((SinkQueue<T>) lastUsed).add(parcel);
    }

    private void settle(Parcel<?> parcel) {
        Shipment shipment = requireNonNull(parcel.shipment);
        if (--shipment.unsettled == 0) {
            settled.computeIfAbsent(shipment.origin, origin -> new ArrayList<>())
                    .add(shipment);
        }
    }
}
