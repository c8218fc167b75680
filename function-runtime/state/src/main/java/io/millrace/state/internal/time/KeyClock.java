package io.millrace.state.internal.time;

import org.jspecify.annotations.Nullable;

/**
 * One key's event time. It read {@code time} when the hub's time was {@code at}, and runs on from there at the hub's pace. All times are
 * Unix milliseconds.
 *
 * <p>In a second stage, an event can arrive before the hub's time has reached its own. It then sets the clock only when that time comes.
 *
 * @param next the earliest such setting that waits, with the latest as its own {@code next}; or null
 */
public record KeyClock(long time, long at, @Nullable KeyClock next) {
    /** Earlier than any event, and far enough from overflow. */
    private static final long UNSET = Long.MIN_VALUE / 4;

    public static final KeyClock NEW = new KeyClock(UNSET, 0, null);

    /** The clock after an event. Only one that is newer than all before it sets it, and never beyond its own hub time. */
    public KeyClock seen(long eventTime, long hubTime, long now) {
        long setting = Math.min(eventTime, hubTime);
        KeyClock settled = settled(now);
        if (setting <= newest().time) {
            return settled;
        }
        KeyClock latest = new KeyClock(setting, hubTime, null);
        KeyClock waiting = settled.next;
        if (waiting == null) {
            return hubTime <= now ? latest : new KeyClock(settled.time, settled.at, latest);
        }
        return new KeyClock(settled.time, settled.at, new KeyClock(waiting.time, waiting.at, latest));
    }

    /** What it will read at a hub time, going by its newest event. */
    public long readingAt(long hubTime) {
        KeyClock newest = newest();
        return newest.time + Math.max(0, hubTime - newest.at);
    }

    /** The hub time at which it reads a time, if no further event comes. */
    public long whenItReads(long target) {
        long byRunning = at + Math.max(0, target - time);
        if (next == null) {
            return byRunning;
        }
        // Settings between the two that wait are not kept, and any of them may have put the clock back.
        return target <= next.time ? Math.min(byRunning, next.at) : Math.max(next.at, next.whenItReads(target));
    }

    private KeyClock settled(long now) {
        return next != null && next.at <= now ? next.settled(now) : this;
    }

    private KeyClock newest() {
        return next == null ? this : next.newest();
    }
}
