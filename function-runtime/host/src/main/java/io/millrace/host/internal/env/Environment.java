package io.millrace.host.internal.env;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.ThreadLoop;
import io.millrace.store.Store;
import io.millrace.store.internal.Parallel;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * A host's surroundings.
 *
 * @param random used on the loop only
 */
public record Environment(
        Loop loop, Store store, Threads threads, Timings timings, SplittableRandom random, Faults faults) {
    private static final int IO_THREADS = 16;

    /**
     * Where work that is not the loop's runs.
     *
     * @param lease a loop for the lease alone, with {@code leaseIo} for its writes
     * @param listing for the listings that handovers wait on
     * @param io for fences and checkpoints
     * @param letters for what may come in thousands
     * @param bulk for segments, which may take long
     * @param user for functions and their observers
     */
    public record Threads(
            Loop lease, Offload leaseIo, Offload listing, Offload io, Offload letters, Offload bulk, Executor user) {}

    public static Environment of(Loop loop, Store store, Threads threads, Timings timings, SplittableRandom random) {
        return new Environment(loop, store, threads, timings, random, new Faults(loop, random.split()));
    }

    public static Environment real(Loop loop, Store store, Executor userThreads, Timings timings) {
        Loop lease = new ThreadLoop("millrace-lease");
        Supplier<Offload> pool = () -> Offload.to(Parallel.pool("millrace-store", IO_THREADS), loop);
        Threads threads = new Threads(
                lease, Offload.to(Runnable::run, lease), pool.get(), pool.get(), pool.get(), pool.get(), userThreads);
        return of(
                loop,
                store,
                threads,
                timings,
                new SplittableRandom(UUID.randomUUID().getLeastSignificantBits()));
    }

    public Offload io() {
        return threads.io();
    }

    public Offload userCode() {
        return Offload.to(threads.user(), loop);
    }

    /** An id that is never made twice. */
    public String newId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }
}
