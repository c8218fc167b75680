package io.millrace.engine.internal.memory;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.failure.FailurePolicy.SetAside;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * One lane's part of the {@link ByteBudget}: what it holds, and how many more events it should ask for. */
public final class LaneBytes {
    /** What the lane says of the events that it has set aside. */
    public interface SetAside {
        /** The lane must read past them, so they do not count against its cap. */
        long bytes();

        /** Whether there are some, and no later event is left to try. */
        boolean needALaterEvent();
    }

    private static final long FIRST_GUESS = 16 << 10;
    private static final long MIN_CAP = 2 << 20;

    /** For calls that overlap, which each hold their events. */
    private static final long MIN_CAP_OF_PARALLEL_CALLS = 8 << 20;

    /** The budget is shared by threads, and so is told of what is freed in lots of this size. */
    private static final long LOT = 32 << 10;

    private final ByteBudget budget;
    private final LongConsumer granted;
    private final long cap;
    private long events;
    private long outputs;
    private long freed;
    private long typicalSize = FIRST_GUESS;

    /** The size of an event that did not fit, and that is therefore the next to come. */
    private long refused;

    private long reserved;
    private boolean queued;
    private boolean closed;

    /** If not even one event fits an empty lane, it queues for the budget, and {@code granted} later gets the bytes for {@link #reserve}. */
    public LaneBytes(ByteBudget budget, FunctionPolicy policy, LongConsumer granted) {
        this.budget = budget;
        this.granted = granted;
        // One batch runs while the next fills. To read further ahead only wastes egress when the partition moves.
        long twoBatches = 2L * policy.batching().maxBytes();
        this.cap = Math.max(twoBatches, policy.ordering() == Ordering.PARTITION ? MIN_CAP : MIN_CAP_OF_PARALLEL_CALLS);
        budget.countLanes(1);
    }

    /** Charges as many of the events as fit, each with an overhead, and returns how many. */
    public int admit(List<? extends Incoming> offered, int overhead, SetAside setAside) {
        settle();
        long room = roomInBytes(setAside) + reserved;
        long total = 0;
        int count = 0;
        while (count < offered.size() && total + offered.get(count).size() + overhead <= room) {
            total += offered.get(count++).size() + overhead;
        }
        budget.take(total);
        budget.release(reserved);
        reserved = 0;
        if (count == 0 && events == 0 && !queued) {
            long first = (long) offered.getFirst().size() + overhead;
            queued = !budget.takeOrQueue(first, () -> granted.accept(first));
            if (!queued) {
                total = first;
                count = 1;
            }
        }
        events += total;
        refused = count < offered.size() ? offered.get(count).size() + overhead : 0;
        // Quick to rise and slow to fall, because guessing too low costs a reopened link.
        long seen = Math.max(refused, total / Math.max(1, count));
        typicalSize = Math.max(seen, (3 * typicalSize + seen) / 4);
        return count;
    }

    public void reserve(long bytes) {
        queued = false;
        reserved = bytes;
        if (closed) {
            budget.release(bytes);
        }
    }

    /** How many more events of the recent size would fit. A lane that holds nothing may always try for one. */
    public int room(SetAside setAside) {
        long bytes = roomInBytes(setAside);
        long fitting = bytes < refused ? 0 : bytes / typicalSize;
        boolean mayTryForOne = events == 0 || (setAside.needALaterEvent() && bytes > 0 && bytes >= refused);
        return queued ? 0 : Math.clamp(fitting, mayTryForOne ? 1 : 0, Integer.MAX_VALUE);
    }

    public boolean atMostHalfFull(SetAside setAside) {
        return events - setAside.bytes() <= (allowance(setAside.bytes()) - setAside.bytes()) / 2;
    }

    /** Whether to start no call until some outputs have gone. */
    public boolean outputsBackedUp() {
        return outputs > 0 && (outputs > allowance(0) || budget.overdrawn());
    }

    public void releaseEvents(long bytes) {
        events -= bytes;
        freed += bytes;
        if (freed >= LOT || events == 0) {
            settle();
        }
    }

    public void takeOutputs(long bytes) {
        outputs += bytes;
        budget.take(bytes);
    }

    public void releaseOutputs(long bytes) {
        outputs -= bytes;
        budget.release(bytes);
    }

    public void close() {
        closed = true;
        budget.countLanes(-1);
        budget.release(events + outputs + reserved + freed);
    }

    private void settle() {
        budget.release(freed);
        freed = 0;
    }

    private long allowance(long setAside) {
        return Math.min(cap + setAside, budget.share());
    }

    private long roomInBytes(SetAside setAside) {
        long usual = Math.min(allowance(setAside.bytes()) - events, budget.spareForReadingAhead() + freed);
        return Math.max(usual, setAside.needALaterEvent() ? Math.clamp(budget.spareForTrials(), 0, typicalSize) : 0);
    }
}
