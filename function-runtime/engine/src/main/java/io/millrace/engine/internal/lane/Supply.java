package io.millrace.engine.internal.lane;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.memory.LaneBytes;
import java.util.OptionalLong;

/** Decides when a lane should have more events, and when a call should wait for more. */
final class Supply {
    private static final int MIN_READ_AHEAD = 4000;

    private final FunctionPolicy policy;
    private final Orders orders;
    private final LaneBytes bytes;
    private final Trials trials;
    private final int readAhead;

    /** Events up to here have had their wait for a batch to fill. */
    private long lastCalled = -1;

    private OptionalLong batchDueAt = OptionalLong.empty();

    Supply(FunctionPolicy policy, Orders orders, LaneBytes bytes, Trials trials) {
        this.policy = policy;
        this.orders = orders;
        this.bytes = bytes;
        this.trials = trials;
        // Behind one slow key, the others need the whole window to keep going.
        this.readAhead = policy.ordering() == Ordering.KEY
                ? Mark.WINDOW
                : Math.max(MIN_READ_AHEAD, 2 * policy.batching().maxSize());
    }

    /** About how many more events would fit. */
    int room() {
        return Math.min(bytes.room(trials), readAhead - orders.waiting());
    }

    /** {@code idle} says that no call is running, and no output is being written. */
    boolean worthFetching(boolean idle) {
        boolean runningLow = orders.waiting() <= readAhead / 2 && bytes.atMostHalfFull(trials);
        // With calls to spare and none that can start, even a little room may hold another key's event.
        boolean hungry = batchDueAt.isPresent()
                || orders.waiting() == 0
                || (policy.ordering() == Ordering.KEY && orders.next() == null);
        return (runningLow || (hungry && (idle || policy.ordering() != Ordering.PARTITION))) && room() > 0;
    }

    boolean waitsToFill(Task first, int batchLimit, long now) {
        Batching batching = policy.batching();
        if (batching.maxWait().isZero()) {
            return false;
        }
        long dueAt = first.arrivedAt + batching.maxWait().toNanos();
        boolean full = orders.waiting() >= batchLimit
                || orders.waitingBytes() >= batching.maxBytes()
                || bytes.room(trials) == 0;
        boolean waits = !full
                && first.sequenceNumber > lastCalled
                && !first.goesAlone()
                && !first.order.hasSetAside()
                && dueAt - now > 0;
        batchDueAt = waits ? OptionalLong.of(dueAt) : OptionalLong.empty();
        return waits;
    }

    /** When the batch that is filling must go as it is. */
    OptionalLong batchDueAt() {
        return batchDueAt;
    }

    void timePassed() {
        batchDueAt = OptionalLong.empty();
    }

    void called(Task last) {
        lastCalled = Math.max(lastCalled, last.sequenceNumber);
    }
}
