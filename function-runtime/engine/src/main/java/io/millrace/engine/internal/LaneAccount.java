package io.millrace.engine.internal;

import io.millrace.api.Ordering;
import java.util.List;
import java.util.function.Consumer;

/** One lane's part of the {@link ByteBudget}: what it holds, and how many more events it should ask for. */
final class LaneAccount {
    private static final long FIRST_GUESS = 16 << 10;
    private static final long MIN_CAP = 2 << 20;

    /** For calls that overlap, which each hold their events. */
    private static final long MIN_CAP_OF_PARALLEL_CALLS = 8 << 20;

    private final ByteBudget budget;
    private final long cap;
    private long events;
    private long outputs;
    private long typicalSize = FIRST_GUESS;

    /** The size of an event that did not fit, and that is therefore the next to come. */
    private long refused;

    private long reserved;
    private boolean queued;
    private boolean closed;

    LaneAccount(ByteBudget budget, FunctionPolicy policy) {
        this.budget = budget;
        // One batch runs while the next fills. To read further ahead only wastes egress when the partition moves.
        long twoBatches = 2L * policy.batching().maxBytes();
        this.cap = Math.max(twoBatches, policy.ordering() == Ordering.PARTITION ? MIN_CAP : MIN_CAP_OF_PARALLEL_CALLS);
        budget.countLanes(1);
    }

    /**
     * Charges as many of the events as fit, and returns how many. If not even one fits an empty lane, it queues for the
     * budget, and {@code granted} later gets the bytes for {@link #reserve}.
     */
    int admit(List<? extends Incoming> offered, Consumer<Long> granted) {
        long room = roomInBytes() + reserved;
        long total = 0;
        int count = 0;
        while (count < offered.size() && total + cost(offered.get(count)) <= room) {
            total += cost(offered.get(count++));
        }
        budget.take(total);
        budget.release(reserved);
        reserved = 0;
        if (count == 0 && events == 0 && !queued) {
            long first = cost(offered.getFirst());
            queued = !budget.takeOrQueue(first, () -> granted.accept(first));
            if (!queued) {
                total = first;
                count = 1;
            }
        }
        events += total;
        refused = count < offered.size() ? cost(offered.get(count)) : 0;
        // Quick to rise and slow to fall, because guessing too low costs a reopened link.
        long seen = Math.max(refused, total / Math.max(1, count));
        typicalSize = Math.max(seen, (3 * typicalSize + seen) / 4);
        return count;
    }

    void reserve(long bytes) {
        queued = false;
        reserved = bytes;
        if (closed) {
            budget.release(bytes);
        }
    }

    /** How many more events of the recent size would fit. A lane that holds nothing may always try for one. */
    int room() {
        long bytes = roomInBytes();
        long fitting = bytes < refused ? 0 : bytes / typicalSize;
        return queued ? 0 : Math.clamp(fitting, events == 0 ? 1 : 0, Integer.MAX_VALUE);
    }

    boolean atMostHalfFull() {
        return events <= allowance() / 2;
    }

    /** Whether to start no call until some outputs have gone. */
    boolean outputsBackedUp() {
        return outputs > 0 && outputs > allowance();
    }

    void releaseEvents(long bytes) {
        events -= bytes;
        budget.release(bytes);
    }

    void takeOutputs(long bytes) {
        outputs += bytes;
        budget.take(bytes);
    }

    void releaseOutputs(long bytes) {
        outputs -= bytes;
        budget.release(bytes);
    }

    void close() {
        closed = true;
        budget.countLanes(-1);
        budget.release(events + outputs + reserved);
    }

    private long allowance() {
        return Math.min(cap, budget.share());
    }

    private long roomInBytes() {
        return Math.max(0, Math.min(allowance() - events, budget.spareForReadingAhead()));
    }

    private static long cost(Incoming event) {
        return (long) event.original().length + Slot.OVERHEAD;
    }
}
