package io.millrace.state.internal.keys;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all of a host's state may take. Any thread may call it. */
public final class StateMemory {
    /** What has changed is held twice while it is committed. */
    private static final long MAX_UNCOMMITTED = 32 << 20;

    private final long limit;
    private final AtomicLong used = new AtomicLong();
    private final AtomicInteger partitions = new AtomicInteger();

    public StateMemory(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    public boolean isFull() {
        return used.get() > limit;
    }

    /** A partition that fitted its last owner must fit here too, though its size is reckoned a little differently. */
    public boolean isOverfull() {
        return used.get() > limit + limit / 4;
    }

    public String advice() {
        return "State has reached this instance's limit of %d MB. Run more instances, raise millrace.state-size with the heap, keep less with @Keep(ttl), or add io.millrace:millrace-rocksdb to keep it on disk."
                .formatted(limit >> 20);
    }

    void add(long bytes) {
        used.addAndGet(bytes);
    }

    void countPartitions(int change) {
        partitions.addAndGet(change);
    }

    /** How much one partition may change before it should commit. As much again is its cache, if it has a table. */
    long share() {
        return Math.min(MAX_UNCOMMITTED, limit / 4 / Math.max(1, partitions.get()));
    }
}
