package io.millrace.state.internal.model;

import static java.util.Objects.requireNonNullElse;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.time.KeyClock;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Value;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides what happens next to a key, and when. */
public final class Schedule {
    /** How many separate runs of closed windows a key remembers. Beyond that, the shortest gap between two counts as closed. */
    public static final int MAX_CLOSED_RUNS = 128;

    /** Freeing memory can wait, and then many keys share one commit. */
    private static final long CLEANUP_GRID = Duration.ofMinutes(1).toMillis();

    private final Definition function;
    private final long grace;
    private final boolean eventTime;

    /** Whether each key's events must come in time order. */
    private final boolean ordered;

    /** How long events and timers wait for earlier events that are still on their way. */
    private final long hold;

    public Schedule(Definition function) {
        this.function = function;
        this.eventTime = function.hasEventTime();
        this.grace = function.grace().toMillis();
        this.ordered = function.isJoin() || function.windows() instanceof Windows.Sessions;
        this.hold = ordered && eventTime ? grace : 0;
    }

    /**
     * What is due first, now or later.
     *
     * @param arriving the time of an event that is about to set the clock at the hub time {@code now}, or {@link Long#MIN_VALUE}
     */
    public @Nullable Due next(KeyState state, long arriving, long now) {
        Waiting held = state.waiting.first();
        // Nothing overtakes an earlier event.
        long limit = held == null ? Long.MAX_VALUE : held.time();
        Due best = null;
        long bestTime = Long.MAX_VALUE;
        Pane first = state.open.first();
        if (first != null && first.end() <= limit) {
            bestTime = first.end() + grace;
            best = new Due.Close(when(state, bestTime, arriving, now), first);
        }
        Pane behind = state.behind.soonest(limit);
        if (behind != null && precedes(behind.notBefore(), behind.end() + grace, best, bestTime)) {
            bestTime = behind.end() + grace;
            best = new Due.Close(behind.notBefore(), behind);
        }
        for (int timer = 0; timer < state.timers.length; timer++) {
            long time = state.timers[timer];
            if (time != Value.NEVER && time <= limit) {
                long at = when(state, time + hold, arriving, now);
                if (precedes(at, time + hold, best, bestTime)) {
                    bestTime = time + hold;
                    best = new Due.Fire(at, timer, time);
                }
            }
        }
        if (held != null) {
            long at = Math.max(held.notBefore(), when(state, held.time() + hold, arriving, now));
            best = precedes(at, held.time() + hold, best, bestTime) ? new Due.Deliver(at, held) : best;
        }
        return best;
    }

    /** The hub time of {@link #next}, or {@link Value#NEVER}. */
    public long dueAt(KeyState state) {
        Due due = next(state, Long.MIN_VALUE, 0);
        return due == null ? Value.NEVER : due.at();
    }

    /** The hub time at which something of a key's can be dropped, or {@link Value#NEVER}. */
    public long cleanupAt(KeyState state) {
        long at = state.isIdle() && !state.closed.isEmpty() ? forgetsAt(state) : Value.NEVER;
        for (int index = 0; index < state.values.length; index++) {
            at = Math.min(at, dropsAt(index, state.values[index]));
        }
        return at == Value.NEVER ? at : Math.ceilDiv(at, CLEANUP_GRID) * CLEANUP_GRID;
    }

    public long forgetsAt(KeyState state) {
        return state.closedAt + function.remembered().toMillis();
    }

    /** Going through a map is dear, so its entries are left to expire in lots. */
    public long dropsAt(int index, @Nullable Value value) {
        Value.MapRef map = value == null ? null : value.map();
        if (map == null) {
            return value == null ? Value.NEVER : value.expiresAt();
        }
        Duration ttl =
                requireNonNullElse(function.states().get(index).declared().ttl(), Duration.ZERO);
        return map.firstExpiry() == Value.NEVER ? Value.NEVER : map.firstExpiry() + ttl.toMillis() / 4;
    }

    /** Takes out of a key's state what has happened, or has been given up on. */
    public void remove(KeyState draft, Due done) {
        switch (done) {
            case Due.Fire fire -> {
                if (draft.timer(fire.timer()) == fire.time()) {
                    draft.setTimer(fire.timer(), Value.NEVER);
                }
            }
            case Due.Deliver deliver -> {
                draft.waiting = draft.waiting.without(deliver.event());
                draft.arrivals = draft.waiting.isEmpty() ? 0 : draft.arrivals;
            }
            case Due.Close(long at, Pane pane) -> {
                draft.remove(pane);
                // With the hub's time no event is ever late, so there is nothing to remember.
                if (eventTime) {
                    long end = function.windows() instanceof Windows.Fixed fixed
                            ? pane.start() + fixed.every()
                            : pane.end();
                    draft.closed = draft.closed.plus(pane.start(), end, MAX_CLOSED_RUNS);
                    draft.closedAt = at;
                }
            }
        }
    }

    /** Sets a key's clock by an event. */
    public void see(KeyState draft, long time, long hubTime, long now) {
        draft.clock = eventTime ? requireNonNullElse(draft.clock, KeyClock.NEW).seen(time, hubTime, now) : null;
    }

    /** Whether an event must wait for others. In a second stage, its hub time may be ahead of the partition's. */
    public boolean holdsBack(KeyState state, long hubTime, long now) {
        return (ordered && eventTime)
                || ((ordered || !function.timers().isEmpty()) && (hubTime > now || !state.waiting.isEmpty()));
    }

    /** One that is behind its key's clock waits by the hub's time, for the rest of the buffer that it probably came from. */
    public void holdBack(KeyState draft, Incoming event, int input, long time, long hubTime) {
        long notBefore = isBehind(draft, time + hold, hubTime) ? hubTime + hold : 0;
        draft.waiting = draft.waiting.with(new Waiting(time, draft.arrivals++, notBefore, input, event));
    }

    /** Whether it is too late to give a join an event outside any window, and keep the time order. */
    public boolean isOutOfOrder(KeyState state, long time) {
        return time < state.deliveredThrough;
    }

    public void delivered(KeyState draft, long time) {
        if (eventTime && function.isJoin()) {
            draft.deliveredThrough = Math.max(draft.deliveredThrough, time);
        }
    }

    /** The {@link Pane#notBefore} of a window that has just had an event. Events in time order have had their wait already. */
    long notBefore(KeyState draft, long end, long hubTime) {
        return !ordered && isBehind(draft, end + grace, hubTime) ? hubTime + grace : Pane.BY_THE_CLOCK;
    }

    private static boolean isBehind(KeyState state, long time, long hubTime) {
        return state.clock != null && time <= state.clock.readingAt(hubTime);
    }

    private static long when(KeyState state, long time, long arriving, long now) {
        long at = state.clock == null ? time : state.clock.whenItReads(time);
        return time <= arriving ? Math.min(at, now) : at;
    }

    private static boolean precedes(long at, long time, @Nullable Due other, long otherTime) {
        return other == null || at < other.at() || (at == other.at() && time < otherTime);
    }
}
