package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Decides which of a lane's events may be called next. */
@SuppressWarnings("ReferenceEquality")
final class Orders {
    private record Rest(Order order, long until) {}

    private final Ordering ordering;
    private final Order keyless = new Order(null);
    private final Map<String, Order> byKey = new HashMap<>();

    private final ReadyOrders ready = new ReadyOrders();

    private final Queue<Rest> rests = new PriorityQueue<>((one, other) -> Long.signum(one.until() - other.until()));
    private int waiting;
    private long waitingBytes;

    Orders(Ordering ordering) {
        this.ordering = ordering;
    }

    Order of(@Nullable String key) {
        return ordering == Ordering.NONE
                ? new Order(null)
                : key == null ? keyless : byKey.computeIfAbsent(key, Order::new);
    }

    void add(Task task) {
        task.order.addLast(task);
        count(task, 1);
        if (task.order.state == Order.State.IDLE) {
            makeReady(task.order);
        }
    }

    /** Puts an unnumbered task before all that wait in its order, even if that is resting. */
    void addFirst(Task task) {
        Order order = task.order;
        order.addFirst(task);
        count(task, 1);
        if (order.state == Order.State.READY) {
            ready.remove(order);
        }
        if (order.state != Order.State.CALLED) {
            makeReady(order);
        }
    }

    /** The oldest task that could be called now. */
    @Nullable
    Task next() {
        Order oldest = ready.oldest();
        return oldest == null ? null : oldest.due();
    }

    /** Takes {@link #next()} and as many more as the limits allow. Their orders are blocked until they are released. */
    List<Task> take(int maxSize, long maxBytes, long lastSequenceNumber) {
        Order order = claimReady();
        Task first = requireNonNull(order.due());
        if (first != order.first()) {
            // It stays among those that are set aside until its call has ended.
            return List.of(first);
        }
        takeFrom(order);
        if (maxSize == 1 || first.goesAlone() || order.hasSetAside()) {
            return List.of(first);
        }
        List<Task> batch = new ArrayList<>(Math.min(maxSize, waiting + 1));
        batch.add(first);
        long bytesLeft = maxBytes - first.bytes;
        boolean mixed = false;
        while (batch.size() < maxSize) {
            if (!fits(order.first(), bytesLeft, lastSequenceNumber)) {
                if (!fits(next(), bytesLeft, lastSequenceNumber)) {
                    break;
                }
                order = claimReady();
                mixed = true;
            }
            Task task = takeFrom(order);
            bytesLeft -= task.bytes;
            batch.add(task);
        }
        if (mixed) {
            batch.sort(Comparator.comparingLong(task -> task.sequenceNumber));
        }
        return batch;
    }

    /** Returns tasks to the front of their orders, which stay blocked. */
    void putBack(List<Task> tasks) {
        for (Task task : tasks.reversed()) {
            task.order.addFirst(task);
            count(task, 1);
        }
    }

    /** Lets the orders of a call's tasks go on. */
    void release(List<Task> tasks) {
        if (ordering == Ordering.PARTITION) {
            release(tasks.getFirst().order);
        } else {
            tasks.forEach(task -> release(task.order));
        }
    }

    /** Has a blocked or resting order wait until this time. */
    void rest(Order order, long until) {
        order.state = Order.State.RESTING;
        order.mustRest = true;
        order.restsUntil = until;
        rests.add(new Rest(order, until));
    }

    /** Takes an order whose rest is over, and blocks it, or gives null. */
    @Nullable
    Order rested(long now) {
        while (!rests.isEmpty() && rests.element().until() - now <= 0) {
            Rest rest = rests.remove();
            if (rest.order().state == Order.State.RESTING && rest.order().restsUntil == rest.until()) {
                rest.order().state = Order.State.CALLED;
                rest.order().mustRest = false;
                return rest.order();
            }
        }
        return null;
    }

    OptionalLong endOfNextRest() {
        return rests.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(rests.element().until());
    }

    void release(Order order) {
        if (order.state != Order.State.CALLED) {
            return;
        }
        Task due = order.due();
        if (due == null) {
            order.state = Order.State.IDLE;
            if (order.key != null) {
                byKey.remove(order.key);
            }
        } else if (order.mustRest && due.result == null) {
            rest(order, order.restsUntil);
        } else {
            makeReady(order);
        }
    }

    int waiting() {
        return waiting;
    }

    long waitingBytes() {
        return waitingBytes;
    }

    private static boolean fits(@Nullable Task task, long bytesLeft, long lastSequenceNumber) {
        return task != null
                && !task.goesAlone()
                && !task.order.hasSetAside()
                && task.bytes <= bytesLeft
                && task.sequenceNumber <= lastSequenceNumber;
    }

    private void makeReady(Order order) {
        order.state = Order.State.READY;
        Task due = requireNonNull(order.due());
        // The calls of a trial follow each other as closely as they can.
        order.rank =
                (order.hasSetAside() && due.result == null ? order.setAside().getFirst() : due).sequenceNumber;
        ready.add(order);
    }

    private Order claimReady() {
        Order order = ready.removeOldest();
        order.state = Order.State.CALLED;
        return order;
    }

    private Task takeFrom(Order order) {
        Task task = order.removeFirst();
        count(task, -1);
        return task;
    }

    private void count(Task task, int change) {
        waiting += change;
        waitingBytes += (long) change * task.bytes;
    }
}
