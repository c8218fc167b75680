package io.millrace.processor.internal.env;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.engine.internal.Loop;
import io.millrace.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A host's surroundings.
 *
 * @param heartbeatIo which must queue behind nothing, as the lease depends on it
 * @param listingIo for the listings that handovers wait on
 * @param io for fences and checkpoints
 * @param deadLetterIo for what may come in thousands
 * @param userThreads for functions and their observers
 * @param random used on the loop only
 */
public record Environment(
        Loop loop,
        Store store,
        Offload heartbeatIo,
        Offload listingIo,
        Offload io,
        Offload deadLetterIo,
        Executor userThreads,
        SplittableRandom random) {
    private static final int IO_THREADS = 16;

    public static Environment real(EventLoop eventLoop, Store store, Executor userThreads) {
        Loop loop = new RealLoop(eventLoop);
        SplittableRandom random = new SplittableRandom(UUID.randomUUID().getLeastSignificantBits());
        return new Environment(
                loop,
                store,
                Offload.to(pool(1), loop),
                Offload.to(pool(IO_THREADS), loop),
                Offload.to(pool(IO_THREADS), loop),
                Offload.to(pool(IO_THREADS), loop),
                userThreads,
                random);
    }

    public Offload userCode() {
        return Offload.to(userThreads, loop);
    }

    /** An id that is never made twice. */
    public String newId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    /** Platform threads, since busy functions can keep every carrier of virtual ones. Idle ones end by themselves. */
    private static Executor pool(int size) {
        var pool = new ThreadPoolExecutor(
                size,
                size,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("millrace-store-", 0).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private record RealLoop(EventLoop events) implements Loop {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            events.schedule(delay, task);
        }

        @Override
        public void execute(Runnable task) {
            events.execute(task);
        }
    }
}
