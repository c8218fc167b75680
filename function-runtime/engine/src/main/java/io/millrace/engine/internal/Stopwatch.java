package io.millrace.engine.internal;

import java.time.Duration;

/** Adds up the time for which something was so. */
final class Stopwatch {
    private boolean running;
    private long since;
    private long total;

    void set(boolean run, long now) {
        if (run != running) {
            total += running ? now - since : 0;
            running = run;
            since = now;
        }
    }

    Duration until(long now) {
        return Duration.ofNanos(total + (running ? now - since : 0));
    }
}
