package io.millrace.state.internal.keys;

import io.millrace.state.internal.cells.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The heap that all of a host's state may take. Any thread may call it. */
public final class StateMemory {
    /** What has changed is held twice while it is committed. */
    private static final long MAX_UNCOMMITTED = 32 << 20;

    public record Disk(Table.Provider tables, Path folder) {}

    private final long limit;
    private final @Nullable Disk disk;
    private final AtomicLong used = new AtomicLong();
    private final AtomicInteger partitions = new AtomicInteger();

    /** For state that is all on the heap. */
    public StateMemory(long limit) {
        this(limit, null);
    }

    /** With a {@code disk} that makes tables, the heap holds only the keys that are in use. */
    public StateMemory(long limit, @Nullable Disk disk) {
        this.limit = limit;
        this.disk = disk;
    }

    public boolean isOnDisk() {
        return disk != null;
    }

    /** Null unless state is on disk. It blocks. */
    public @Nullable Table newTable() throws IOException {
        return disk == null ? null : disk.tables().create(disk.folder());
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

    /** How much one partition may change before it should commit. With a table it holds up to three such shares, and two more as it commits. */
    long share() {
        return Math.min(MAX_UNCOMMITTED, limit / (isOnDisk() ? 8 : 4) / Math.max(1, partitions.get()));
    }
}
