package io.millrace.engine.internal;

import io.millrace.api.Ordering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Decides which of a lane's events may be called next. A strand is a run of events that must go one after another. */
final class Strands {
    static final class Strand {
        /** What the strand's events share: a key, or nothing but the strand itself. */
        final Object identity;

        private final ArrayDeque<Slot> waiting = new ArrayDeque<>(1);
        private boolean busy;

        private Strand(@Nullable String key) {
            this.identity = key == null ? new Object() : key;
        }
    }

    private final Ordering ordering;
    private final Strand keyless = new Strand(null);
    private final Map<Object, Strand> byKey = new HashMap<>();

    // Oldest first, so that the finished prefix keeps moving.
    private final Queue<Strand> ready =
            new PriorityQueue<>(Comparator.comparingLong(strand -> strand.waiting.getFirst().sequenceNumber));

    private int waiting;
    private long waitingBytes;

    Strands(Ordering ordering) {
        this.ordering = ordering;
    }

    Slot add(Incoming event, @Nullable String key, long now) {
        Strand strand = ordering == Ordering.NONE
                ? new Strand(null)
                : key == null ? keyless : byKey.computeIfAbsent(key, unused -> new Strand(key));
        Slot slot = new Slot(event, strand, now);
        strand.waiting.addLast(slot);
        count(slot, 1);
        if (!strand.busy && strand.waiting.size() == 1) {
            ready.add(strand);
        }
        return slot;
    }

    /** A slot for an event that needs no call. */
    static Slot detached(Incoming event) {
        return new Slot(event, new Strand(null), 0);
    }

    /** The oldest event that could be called now. */
    @Nullable
    Slot next() {
        return ready.isEmpty() ? null : ready.element().waiting.getFirst();
    }

    /**
     * Takes {@link #next()} and as many more as the limits allow, and blocks their strands until {@link #release}. An
     * event that has failed by itself goes by itself.
     */
    List<Slot> take(int maxSize, long maxBytes, long lastSequenceNumber) {
        Strand strand = claimReady();
        Slot first = takeFrom(strand);
        if (maxSize == 1 || first.history != null) {
            return List.of(first);
        }
        List<Slot> batch = new ArrayList<>(Math.min(maxSize, waiting + 1));
        batch.add(first);
        long bytesLeft = maxBytes - first.bytes;
        boolean mixed = false;
        while (batch.size() < maxSize) {
            if (!fits(strand.waiting.peekFirst(), bytesLeft, lastSequenceNumber)) {
                if (!fits(next(), bytesLeft, lastSequenceNumber)) {
                    break;
                }
                strand = claimReady();
                mixed = true;
            }
            Slot slot = takeFrom(strand);
            bytesLeft -= slot.bytes;
            batch.add(slot);
        }
        if (mixed) {
            batch.sort(Comparator.comparingLong(slot -> slot.sequenceNumber));
        }
        return batch;
    }

    /** Returns taken events to the front of their strands, which stay blocked. */
    void putBack(List<Slot> slots) {
        for (Slot slot : slots.reversed()) {
            slot.strand.waiting.addFirst(slot);
            count(slot, 1);
        }
    }

    void release(List<Slot> slots) {
        for (Slot slot : slots) {
            Strand strand = slot.strand;
            if (strand.busy) {
                strand.busy = false;
                if (strand.waiting.isEmpty()) {
                    byKey.remove(strand.identity);
                } else {
                    ready.add(strand);
                }
            }
        }
    }

    /** Drops every waiting event. Nothing may be released afterwards. */
    void clear() {
        ready.clear();
        keyless.waiting.clear();
        byKey.values().forEach(strand -> strand.waiting.clear());
        byKey.clear();
    }

    int waiting() {
        return waiting;
    }

    long waitingBytes() {
        return waitingBytes;
    }

    private static boolean fits(@Nullable Slot slot, long bytesLeft, long lastSequenceNumber) {
        return slot != null
                && slot.history == null
                && slot.bytes <= bytesLeft
                && slot.sequenceNumber <= lastSequenceNumber;
    }

    private Strand claimReady() {
        Strand strand = ready.remove();
        strand.busy = true;
        return strand;
    }

    private Slot takeFrom(Strand strand) {
        Slot slot = strand.waiting.removeFirst();
        count(slot, -1);
        return slot;
    }

    private void count(Slot slot, int change) {
        waiting += change;
        waitingBytes += (long) change * slot.bytes;
    }
}
