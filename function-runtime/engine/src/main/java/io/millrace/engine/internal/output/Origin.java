package io.millrace.engine.internal.output;

import java.util.List;

/** Whoever has outputs written. It is asked on the loop, and must not block. */
public interface Origin {
    /** False while this host may have been replaced, and so must not write behind its successor's back. */
    default boolean mayWrite() {
        return true;
    }

    /** Whether its unsent outputs are to be dropped, since its successor will make them again. */
    default boolean isClosed() {
        return false;
    }

    /** Whether this build has had outputs written before, so that a refusal is probably about the output. */
    default boolean isProven() {
        return true;
    }

    /** These have each been written whole, or refused. */
    void settled(List<Shipment> shipments);
}
