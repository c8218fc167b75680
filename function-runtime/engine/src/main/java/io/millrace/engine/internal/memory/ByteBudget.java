package io.millrace.engine.internal.memory;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that one host may hold in events and outputs.
 *
 * <p>Reading ahead may use only half. The rest is kept for outputs, and for lanes that hold nothing, which queue for it
 * in turn: so a blocked function cannot starve the others.
 */
public final class ByteBudget {
    private record Waiter(long bytes, Runnable granted) {}

    private final long limit;
    private final Executor loop;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private final AtomicLong used = new AtomicLong();
    private final AtomicInteger lanes = new AtomicInteger();
    private volatile boolean contended;

    public ByteBudget(long limit, Executor loop) {
        this.limit = limit;
        this.loop = loop;
    }

    public long used() {
        return used.get();
    }

    void countLanes(int change) {
        lanes.addAndGet(change);
    }

    /** What one lane may read ahead, and what it may hold in outputs. */
    public long share() {
        return limit / 2 / Math.max(1, lanes.get());
    }

    long spareForReadingAhead() {
        return contended ? 0 : limit / 2 - used.get();
    }

    /** A lane that has set aside all that it holds needs a later event to try, and gets a little of the rest. */
    long spareForTrials() {
        return contended ? 0 : limit * 3 / 4 - used.get();
    }

    public boolean overdrawn() {
        return used.get() > limit;
    }

    /** Charges bytes that fit, or that exist already and so cannot be refused. */
    public void take(long bytes) {
        used.addAndGet(bytes);
    }

    /** Charges an empty lane's next event now, or else when its turn comes, and then calls back on the loop. */
    synchronized boolean takeOrQueue(long bytes, Runnable granted) {
        if (waiters.isEmpty() && fits(bytes)) {
            take(bytes);
            return true;
        }
        waiters.add(new Waiter(bytes, granted));
        contended = true;
        // Bytes may have been released since the test above, by a thread that saw no queue yet.
        serveWaiters();
        return false;
    }

    public void release(long bytes) {
        used.addAndGet(-bytes);
        if (contended) {
            serveWaiters();
        }
    }

    private synchronized void serveWaiters() {
        while (!waiters.isEmpty() && fits(waiters.element().bytes())) {
            Waiter next = waiters.remove();
            take(next.bytes());
            loop.execute(next.granted());
        }
        contended = !waiters.isEmpty();
    }

    private boolean fits(long bytes) {
        long now = used.get();
        return now == 0 || now + bytes <= limit;
    }
}
