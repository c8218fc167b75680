package io.millrace.engine.internal.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** The heap that a host's running calls may use for what they decode and return. Calls that need little pass it by. */
public final class CallMemory {
    private record Waiter(long bytes, CompletableFuture<Void> admitted) {}

    private final long limit;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private long used;
    private volatile boolean contended;

    public CallMemory(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** Whether a call needs so little that a thousand such would fit, and no earlier call waits. */
    public boolean isNegligible(long bytes) {
        return bytes <= limit / 1024 && !contended;
    }

    /** Completes once the bytes fit, in turn. A call that needs more than there is runs alone. */
    public CompletableFuture<Void> acquire(long bytes) {
        Waiter waiter = new Waiter(bytes, new CompletableFuture<>());
        synchronized (this) {
            waiters.add(waiter);
        }
        release(0);
        return waiter.admitted();
    }

    public void release(long bytes) {
        List<Waiter> admitted = new ArrayList<>(1);
        synchronized (this) {
            used -= bytes;
            while (!waiters.isEmpty() && (used == 0 || used + waiters.element().bytes() <= limit)) {
                admitted.add(waiters.remove());
                used += admitted.getLast().bytes();
            }
            contended = !waiters.isEmpty();
        }
        admitted.forEach(waiter -> waiter.admitted().complete(null));
    }
}
