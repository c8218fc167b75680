package io.millrace.api;

import java.time.Duration;
import java.time.Instant;

/** The timers of the call's key. Each name needs an {@link OnTimer} method, and setting a name again replaces its timer. */
public interface Timers {
    /** Counts from the time of the call's event, or of its timer, or from the end of the window that it closes. */
    void set(String name, Duration delay);

    void at(String name, Instant time);

    void cancel(String name);
}
