package io.millrace.engine.internal.output;

import static java.util.Objects.requireNonNull;

import io.millrace.spi.Sink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outputs of one call. */
public final class Shipment {
    final Origin origin;
    final List<Parcel<?>> parcels;
    int unsettled;

    private final Object sender;
    private List<Parcel<?>> refused = List.of();

    /** {@code sender} is whatever the origin needs to know the shipment by. */
    public Shipment(Origin origin, Object sender, List<Parcel<?>> parcels) {
        this.origin = origin;
        this.sender = sender;
        this.parcels = parcels;
        this.unsettled = parcels.size();
    }

    public Object sender() {
        return sender;
    }

    /** Why one of them can never be written, if that is so. */
    public @Nullable Throwable refusal() {
        return refused.isEmpty() ? null : refusalOf(refused.getLast());
    }

    /** Those that can never be written. */
    public List<Parcel<?>> refused() {
        return refused;
    }

    public static Throwable refusalOf(Parcel<?> refused) {
        return new Sink.Unwritable(requireNonNull(refused.refusal));
    }

    void refused(Parcel<?> parcel) {
        refused = refused.isEmpty() ? new ArrayList<>() : refused;
        refused.add(parcel);
    }
}
