package io.millrace.simulation.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Simulated time, and all that is due to happen in it. */
public final class World {
    private static final Instant BEGINNING = Instant.parse("2026-01-01T00:00:00Z");

    private record Task(long at, long order, Runnable action) {}

    public final SplittableRandom random;

    private final Queue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::at).thenComparingLong(Task::order));
    private final Map<String, Integer> happenings = new TreeMap<>();
    private long now;
    private long scheduled;

    World(long seed) {
        this.random = new SplittableRandom(seed);
    }

    public Duration elapsed() {
        return Duration.ofNanos(now);
    }

    public Instant time() {
        return BEGINNING.plusNanos(now);
    }

    public void after(Duration delay, Runnable action) {
        tasks.add(new Task(now + Math.max(0, delay.toNanos()), scheduled++, action));
    }

    public Duration millisBetween(long least, long most) {
        return Duration.ofMillis(random.nextLong(least, most + 1));
    }

    /** Notes that a fault took effect, so that a run can tell a fault that happened from one that was only planned. */
    void happened(String what) {
        happenings.merge(what, 1, Integer::sum);
    }

    public Map<String, Integer> happenings() {
        return happenings;
    }

    /** Differs between two runs that did not go the same way. */
    long fingerprint() {
        return 31 * scheduled + now;
    }

    /** Runs until the condition holds, which is looked at every 50 ms, and says whether it did in time. */
    boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = now + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (now == end) {
                return false;
            }
            long stop = Math.min(end, now + Duration.ofMillis(50).toNanos());
            while (!tasks.isEmpty() && tasks.element().at() <= stop) {
                Task next = tasks.remove();
                now = next.at();
                next.action().run();
            }
            now = stop;
        }
        return true;
    }
}
