package io.millrace.simulation.internal;

import io.millrace.common.internal.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One process's loop and clocks. The clocks agree with nobody's, and the process can freeze or die. */
public final class Machine implements Loop {
    final String name;

    private final World world;
    private final long nanoOrigin;
    private final Duration skew;
    private final List<Runnable> heldBack = new ArrayList<>();
    private boolean frozen;
    private boolean dead;

    /** Whether something unplanned has happened to it, so that its work may be repeated. */
    boolean troubled;

    /** Whether it has ever stood still, so that a call of its own may outlast its lease. */
    boolean stalled;

    boolean cutOffFromStore;

    /** Whether what it sends to the hub vanishes. */
    public boolean cutOffFromHub;

    /** How much longer than usual the store takes to answer it. */
    public Duration storeDelay = Duration.ZERO;

    boolean stopping;
    Duration diedAt = Duration.ZERO;

    Machine(World world, String name) {
        this.world = world;
        this.name = name;
        this.nanoOrigin = world.random.nextLong(-(1L << 60), 1L << 60);
        this.skew = world.millisBetween(-3_600_000, 3_600_000);
    }

    @Override
    public long nanoTime() {
        return nanoOrigin + world.elapsed().toNanos();
    }

    @Override
    public Instant now() {
        return world.time().plus(skew);
    }

    @Override
    public void execute(Runnable task) {
        schedule(Duration.ZERO, task);
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        world.after(delay, () -> {
            if (frozen) {
                heldBack.add(task);
            } else if (!dead) {
                task.run();
            }
        });
    }

    public void kill() {
        troubled = true;
        exit();
        world.happened("crash");
    }

    public void freeze(Duration duration) {
        frozen = true;
        troubled = true;
        stalled = true;
        world.happened("freeze");
        world.after(duration, () -> {
            frozen = false;
            List<Runnable> due = List.copyOf(heldBack);
            heldBack.clear();
            due.stream().filter(task -> !dead).forEach(Runnable::run);
        });
    }

    public void cutOffFromStore(Duration duration) {
        cutOffFromStore = true;
        troubled = true;
        world.after(duration, () -> cutOffFromStore = false);
    }

    public boolean isDead() {
        return dead;
    }

    boolean isFrozen() {
        return frozen;
    }

    void exit() {
        dead = true;
        diedAt = world.elapsed();
    }
}
