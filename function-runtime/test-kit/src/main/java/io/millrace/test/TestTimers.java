package io.millrace.test;

import io.millrace.api.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** Timers that only remember what they are set for, for a plain unit test. */
public final class TestTimers implements Timers {
    private final Instant now;
    private final Map<String, Instant> times = new TreeMap<>();

    /** Delays count from the start of 1970, when a {@link TestEvent} is enqueued. */
    public TestTimers() {
        this(Instant.EPOCH);
    }

    public TestTimers(Instant now) {
        this.now = now;
    }

    @Override
    public void set(String name, Duration delay) {
        at(name, now.plus(delay));
    }

    @Override
    public void at(String name, Instant time) {
        times.put(name, time);
    }

    @Override
    public void cancel(String name) {
        times.remove(name);
    }

    /** Those that are set, by name. */
    public Map<String, Instant> times() {
        return Map.copyOf(times);
    }
}
