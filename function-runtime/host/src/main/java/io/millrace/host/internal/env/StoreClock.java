package io.millrace.host.internal.env;

import io.millrace.common.internal.Loop;
import java.time.Duration;
import java.time.Instant;

/** The store's time, as this host reckons it from its member record. It errs towards the past, and belongs to the loop, though any thread may ask for {@link #now}. */
public final class StoreClock {
    /** Lets a reckoning that this machine's clock has carried ahead fall back again. */
    private static final long DRIFT_PER_READING = 1;

    private final Loop loop;
    private volatile long offset = Long.MIN_VALUE / 2;
    private long skippedTo = Long.MIN_VALUE;

    public StoreClock(Loop loop) {
        this.loop = loop;
    }

    /** The store's clock has read this, some time ago. */
    public void wasAt(Instant time) {
        offset = Math.max(offset - DRIFT_PER_READING, time.toEpochMilli() - steadyMillis());
    }

    /** In Unix milliseconds. */
    public long now() {
        return offset + steadyMillis();
    }

    /** The time by which every event is taken to be visible in its log. */
    public long settled(Duration lag) {
        return Math.max(now() - lag.toMillis(), skippedTo);
    }

    /** For a test. Moves every partition's time on, and keeps it there until the real time has caught up. */
    public void skip(Duration duration) {
        skippedTo = Math.max(skippedTo, loop.now().toEpochMilli()) + duration.toMillis();
    }

    public long skippedTo() {
        return skippedTo;
    }

    private long steadyMillis() {
        return Math.floorDiv(loop.nanoTime(), 1_000_000);
    }
}
