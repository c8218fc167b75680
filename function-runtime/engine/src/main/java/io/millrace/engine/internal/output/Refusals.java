package io.millrace.engine.internal.output;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Tells an output that a sink can never take from a sink that takes nothing, so that a bad deploy makes no dead letters. */
final class Refusals<T> {
    /** How many refusals in a row are believed of a sink that has been taking outputs. */
    private static final int BELIEVED = 10;

    /** Oldest first. Their events stay unfinished. */
    private final Deque<Parcel<T>> inDoubt = new ArrayDeque<>();

    private boolean hasWritten;
    private int inARow;

    boolean isEmpty() {
        return inDoubt.isEmpty();
    }

    void refused(Parcel<T> parcel, String reason, Consumer<Parcel<?>> settle) {
        boolean isRetry = parcel.refusal != null;
        parcel.refusal = reason;
        if (parcel.witnessed
                || (++inARow <= BELIEVED && (hasWritten || parcel.origin().isProven()))) {
            giveUp(parcel, settle);
        } else if (isRetry) {
            inDoubt.addFirst(parcel);
        } else {
            inDoubt.addLast(parcel);
        }
    }

    /** The sink has taken a parcel. Returns those in doubt that deserve one more try, oldest first. */
    List<Parcel<T>> written(Parcel<T> parcel, Consumer<Parcel<?>> settle) {
        hasWritten = true;
        inARow = 0;
        if (inDoubt.isEmpty()) {
            return List.of();
        }
        List<Parcel<T>> again = new ArrayList<>();
        for (Parcel<T> doubted : inDoubt) {
            if (parcel.refusal == null && doubted.route.equals(parcel.route)) {
                // It has been overtaken.
                giveUp(doubted, settle);
            } else {
                doubted.witnessed = true;
                again.add(doubted);
            }
        }
        inDoubt.clear();
        return again;
    }

    List<Parcel<T>> takeOldest() {
        inDoubt.removeIf(parcel -> parcel.origin().isClosed());
        return inDoubt.isEmpty() ? List.of() : List.of(inDoubt.removeFirst());
    }

    Optional<String> reason(Origin origin) {
        return inDoubt.stream()
                .filter(parcel -> parcel.origin().equals(origin))
                .findFirst()
                .map(parcel -> parcel.refusal);
    }

    private void giveUp(Parcel<T> parcel, Consumer<Parcel<?>> settle) {
        requireNonNull(parcel.shipment).refused(parcel);
        settle.accept(parcel);
    }
}
