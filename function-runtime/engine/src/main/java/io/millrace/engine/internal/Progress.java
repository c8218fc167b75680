package io.millrace.engine.internal;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The finished-so-far mark of one lane. It follows the numbers that arrive, and never assumes they are consecutive. */
final class Progress {
    private final ArrayDeque<Slot> open = new ArrayDeque<>();
    private final long start;
    private final BitSet inherited;
    private long prefixEnd;
    private long lastAdded;
    private @Nullable Position finished;

    /** Starts after a sequence number, with the events beyond it that an earlier owner finished. */
    Progress(long after, BitSet finishedBeyond) {
        this.start = after;
        this.prefixEnd = after;
        this.lastAdded = after;
        this.inherited = finishedBeyond;
    }

    boolean finishedByEarlierOwner(long sequenceNumber) {
        long bit = sequenceNumber - start - 1;
        return bit >= 0 && bit < inherited.length() && inherited.get((int) bit);
    }

    void add(Slot slot) {
        open.addLast(slot);
        lastAdded = slot.sequenceNumber;
    }

    /** The last sequence number that may be called. The oldest open event always may, however wide a hole is before it. */
    long horizon() {
        return Math.max(prefixEnd + Mark.WINDOW, open.isEmpty() ? 0 : open.getFirst().sequenceNumber);
    }

    /** Marks events as finished, and returns how many bytes that frees. */
    long finish(List<Slot> slots) {
        long freed = 0;
        for (Slot slot : slots) {
            slot.finished = true;
            freed += slot.bytes;
        }
        Slot last = null;
        while (!open.isEmpty() && open.getFirst().finished) {
            last = open.removeFirst();
            freed += Slot.OVERHEAD;
        }
        if (last != null) {
            prefixEnd = last.sequenceNumber;
            finished = last.position();
        }
        for (Slot slot : slots) {
            if (slot.sequenceNumber > prefixEnd) {
                slot.keepOnlyPosition();
            }
        }
        return freed;
    }

    Mark mark() {
        BitSet beyond = new BitSet();
        // If an event is to be repeated, the rest of its strand must be too, or a successor would see them out of
        // order.
        Set<Object> unfinishedStrands = new HashSet<>();
        for (Slot slot : open) {
            if (!slot.finished) {
                unfinishedStrands.add(slot.strand.identity);
            } else if (!unfinishedStrands.contains(slot.strand.identity)) {
                set(beyond, slot.sequenceNumber);
            }
        }
        inherited.stream()
                .mapToLong(bit -> start + 1 + bit)
                .filter(sequenceNumber -> sequenceNumber > lastAdded)
                .forEach(sequenceNumber -> set(beyond, sequenceNumber));
        return new Mark(Optional.ofNullable(finished), beyond);
    }

    Optional<Position> oldestOpen() {
        return Optional.ofNullable(open.peekFirst()).map(Slot::position);
    }

    void clear() {
        open.clear();
    }

    private void set(BitSet beyond, long sequenceNumber) {
        long bit = sequenceNumber - prefixEnd - 1;
        if (bit >= 0 && bit < Mark.WINDOW) {
            beyond.set((int) bit);
        }
    }
}
