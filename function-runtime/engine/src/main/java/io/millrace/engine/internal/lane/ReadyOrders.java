package io.millrace.engine.internal.lane;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The orders that could be called, oldest first, so that the finished prefix keeps moving.
 *
 * <p>Most become ready as their events arrive, and so are sorted already. Only the others pay for a heap.
 */
final class ReadyOrders {
    private final Deque<Order> inTurn = new ArrayDeque<>();
    private final Queue<Order> outOfTurn = new PriorityQueue<>((one, other) -> Long.compare(one.rank, other.rank));

    void add(Order order) {
        (inTurn.isEmpty() || inTurn.getLast().rank <= order.rank ? inTurn : outOfTurn).add(order);
    }

    void remove(Order order) {
        if (!outOfTurn.remove(order)) {
            inTurn.remove(order);
        }
    }

    @Nullable
    Order oldest() {
        return withOldest().peek();
    }

    Order removeOldest() {
        return withOldest().remove();
    }

    private Queue<Order> withOldest() {
        return outOfTurn.isEmpty() || (!inTurn.isEmpty() && inTurn.getFirst().rank <= outOfTurn.element().rank)
                ? inTurn
                : outOfTurn;
    }
}
