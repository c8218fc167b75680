package io.millrace.functions.internal.body;

import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.core.util.RecyclerPool;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Lends Jackson its buffers, with one atomic step for a loan. Quarkus' own pool costs a twentieth of a small event's way. */
final class Buffers implements RecyclerPool<BufferRecycler> {
    private static final int SLOTS = 64;
    /** Keeps two threads' slots out of one cache line. */
    private static final int SPACING = 16;

    private final AtomicReferenceArray<@Nullable BufferRecycler> free = new AtomicReferenceArray<>(SLOTS * SPACING);

    @Override
    public BufferRecycler acquirePooled() {
        BufferRecycler buffers = free.getAndSet(slot(), null);
        return buffers == null ? new BufferRecycler() : buffers;
    }

    @Override
    public void releasePooled(BufferRecycler buffers) {
        free.setRelease(slot(), buffers);
    }

    private static int slot() {
        return (int) (Thread.currentThread().threadId() % SLOTS) * SPACING;
    }
}
