package io.millrace.state.internal.model;

import io.millrace.state.internal.time.Windows;
import java.util.ArrayList;
import java.util.List;

/** Decides which windows an event enters. */
public final class Admission {
    private Admission() {}

    /** The windows as they are with the event, of which the caller must still {@link KeyState#put} each. None means that it is late. */
    public static List<Pane> enter(Windows windows, Schedule schedule, KeyState draft, long time, long hubTime) {
        return switch (windows) {
            case Windows.Fixed fixed -> enter(fixed, schedule, draft, time, hubTime);
            case Windows.Sessions sessions -> enter(sessions, draft, time);
        };
    }

    private static List<Pane> enter(Windows.Fixed fixed, Schedule schedule, KeyState draft, long time, long hubTime) {
        List<Pane> entered = new ArrayList<>((int) Math.ceilDiv(fixed.size(), fixed.every()));
        for (long start = fixed.firstStart(time); start <= time; start += fixed.every()) {
            long end = start + fixed.size();
            Pane earlier = draft.pane(start, end);
            long notBefore = schedule.notBefore(draft, end, hubTime);
            if (earlier != null) {
                entered.add(
                        earlier.notBefore() == notBefore ? earlier : new Pane(start, end, notBefore, earlier.values()));
            } else if (!draft.closed.overlaps(start, start + 1)) {
                entered.add(new Pane(start, end, notBefore, KeyState.NO_VALUES));
            }
        }
        return entered;
    }

    /** An event is late if it belongs to a closed session, or would join two: there is no way to merge their state. */
    private static List<Pane> enter(Windows.Sessions sessions, KeyState draft, long time) {
        Pane near = draft.open.after(time);
        if (near == null || time + Math.min(sessions.gap(), sessions.max()) <= near.start()) {
            long end = time + Math.min(sessions.gap(), sessions.max());
            return draft.closed.overlaps(time, end)
                    ? List.of()
                    : List.of(new Pane(time, end, Pane.BY_THE_CLOCK, KeyState.NO_VALUES));
        }
        long start = Math.min(time, near.start());
        long end = Math.max(near.end(), Math.min(time + sessions.gap(), start + sessions.max()));
        Pane following = draft.open.after(near.end());
        if ((start < near.start() && end - start > sessions.max())
                || (following != null && following.start() < end)
                || draft.closed.overlaps(start, near.start())
                || draft.closed.overlaps(near.end(), end)) {
            return List.of();
        }
        draft.remove(near);
        return List.of(new Pane(start, end, Pane.BY_THE_CLOCK, near.values()));
    }
}
