package io.millrace.engine.internal;

import io.millrace.engine.internal.call.FunctionPolicy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides when a function may start a call on this host, and which of its lanes has the turn. Any thread may call it. */
final class Permits<L> {
    private final Engine engine;
    private final int limit;
    private final Consumer<L> startWorker;
    private final RateLimit events;
    private final RateLimit calls;
    private final Queue<L> waiting = new ArrayDeque<>();
    private final Stopwatch busyTime = new Stopwatch();
    private int held;
    private boolean paused;
    private long heldBackUntil;
    private boolean timerSet;

    /** Whether each call must ask. Otherwise a worker keeps its permit from one call to the next, and takes no lock of ours. */
    private volatile boolean mustAsk;

    /** {@code startWorker} gets a lane that has been given a permit. */
    Permits(Engine engine, FunctionPolicy policy, Consumer<L> startWorker) {
        long now = engine.loop().nanoTime();
        this.engine = engine;
        this.limit = policy.maxConcurrency();
        this.startWorker = startWorker;
        this.events = new RateLimit(policy.rateLimit(), now);
        this.calls = new RateLimit(0, now);
        this.heldBackUntil = now;
        this.mustAsk = events.isSet();
    }

    /** Queues a lane for a permit. Unless {@code atOnce}, the caller must {@link #exchange} next. */
    void request(L lane, boolean atOnce) {
        if (atOnce) {
            change(() -> waiting.add(lane));
        } else {
            synchronized (this) {
                waiting.add(lane);
            }
        }
    }

    boolean mayKeep(long now) {
        return !mustAsk && engine.leased(now);
    }

    /** Gives a permit back, and takes it again for the next lane in turn, if any may have it. */
    @Nullable
    L exchange() {
        L lane;
        boolean othersWait;
        synchronized (this) {
            held--;
            lane = grant();
            othersWait = lane != null && !waiting.isEmpty() && held < limit;
        }
        if (othersWait) {
            review();
        }
        return lane;
    }

    /** Counts a call's events against the rate limit. Its permit has paid for the first. */
    void started(int size) {
        if (size > 1 && events.isSet()) {
            synchronized (this) {
                events.spend(size - 1, engine.loop().nanoTime());
            }
        }
    }

    int maxBatch() {
        return events.maxBatch();
    }

    void pause(boolean now) {
        change(() -> paused = now);
    }

    void holdBack(Duration delay) {
        long until = engine.loop().nanoTime() + delay.toNanos();
        change(() -> heldBackUntil = until - heldBackUntil > 0 ? until : heldBackUntil);
    }

    /** 0 sets no limit. */
    void limitCallsPerSecond(double rate) {
        change(() -> calls.changeTo(rate));
    }

    /** Looks again, as after the lease has been renewed. */
    void review() {
        change(() -> {});
    }

    synchronized boolean noneHeld() {
        return held == 0;
    }

    /** Whether lanes wait because someone asked for that: by a pause, or a rate limit. */
    synchronized boolean waitsByChoice() {
        return paused || (events.isSet() && !waiting.isEmpty());
    }

    synchronized Duration heldBackFor() {
        return Duration.ofNanos(Math.max(0, heldBackUntil - engine.loop().nanoTime()));
    }

    /** For how long a call has been running, or waiting on the rate limit. */
    synchronized Duration busyTime() {
        return busyTime.until(engine.loop().nanoTime());
    }

    private void change(Runnable step) {
        List<L> granted = new ArrayList<>(1);
        synchronized (this) {
            step.run();
            for (L lane = grant(); lane != null; lane = grant()) {
                granted.add(lane);
            }
        }
        granted.forEach(startWorker);
    }

    private @Nullable L grant() {
        long now = engine.loop().nanoTime();
        long wait = Math.max(heldBackUntil - now, Math.max(events.nanosToWait(now), calls.nanosToWait(now)));
        boolean open = !paused && engine.leased(now) && !waiting.isEmpty();
        L lane = open && wait <= 0 && held < limit ? waiting.remove() : null;
        if (lane != null) {
            held++;
            events.spend(1, now);
            calls.spend(1, now);
        } else if (open && wait > 0 && !timerSet) {
            timerSet = true;
            engine.loop().schedule(Duration.ofNanos(wait), () -> change(() -> timerSet = false));
        }
        mustAsk = paused || wait > 0 || events.isSet() || calls.isSet() || !waiting.isEmpty();
        busyTime.set(held > 0 || (open && events.nanosToWait(now) > 0), now);
        return lane;
    }
}
