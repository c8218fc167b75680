package io.millrace.engine.internal.output;

import static java.util.Objects.requireNonNull;

import io.millrace.spi.Sink;
import org.jspecify.annotations.Nullable;

/** One output on its way to a sink. */
public final class Parcel<T> {
    /** What a parcel costs besides its item, so that tiny outputs cannot outgrow the budget. */
    private static final int OVERHEAD = 160;

    final Sink<T> sink;
    final T item;
    final long weight;
    final Object route;

    /** Set when it is sent. */
    @Nullable
    Shipment shipment;

    /** Why it was refused, while it is in doubt whether it or its sink is at fault. */
    @Nullable
    String refusal;

    /** Whether the sink has taken something else since it refused this. */
    boolean witnessed;

    public Parcel(Sink<T> sink, T item) {
        this.sink = sink;
        this.item = item;
        this.weight = sink.weigh(item);
        this.route = sink.route(item);
    }

    public Sink<T> sink() {
        return sink;
    }

    public T item() {
        return item;
    }

    public long cost() {
        return weight + OVERHEAD;
    }

    Origin origin() {
        return requireNonNull(shipment).origin;
    }
}
