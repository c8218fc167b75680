package io.millrace.engine.internal.output;

import io.millrace.spi.Sink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outputs of one call. */
public final class Shipment {
    final Origin origin;
    final List<Parcel<?>> parcels;
    int unsettled;

    private final Object sender;
    private @Nullable Throwable refusal;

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
        return refusal;
    }

    void refused(String reason) {
        refusal = new Sink.Unwritable(reason);
    }
}
