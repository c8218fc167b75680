package io.millrace.engine.internal;

import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.memory.ByteBudget;
import io.millrace.engine.internal.memory.CallMemory;
import io.millrace.engine.internal.output.Outbox;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * What all of a host's functions share.
 *
 * @param leasedUntil until when, by the loop's clock, calls may start and outputs be written
 * @param trusting whether every failure counts as its event's own, as a test wants
 */
public record Engine(
        Loop loop,
        ByteBudget budget,
        CallMemory callMemory,
        Outbox outbox,
        LongSupplier leasedUntil,
        boolean trusting) {
    /** With a lease that never ends. */
    public static Engine create(Loop loop, long bufferBytes, long callBytes, RandomGenerator random) {
        return new Engine(
                        loop,
                        new ByteBudget(bufferBytes, loop),
                        new CallMemory(callBytes),
                        new Outbox(loop, random),
                        () -> 0,
                        false)
                .withoutLease();
    }

    public Engine under(LongSupplier lease) {
        return new Engine(loop, budget, callMemory, outbox, lease, trusting);
    }

    /** For calls that no other instance could be making as well. */
    public Engine withoutLease() {
        long farOff = loop.nanoTime() + Long.MAX_VALUE / 2;
        return under(() -> farOff);
    }

    public Engine trustingFailures() {
        return new Engine(loop, budget, callMemory, outbox, leasedUntil, true);
    }

    boolean leased(long now) {
        return now - leasedUntil.getAsLong() < 0;
    }
}
