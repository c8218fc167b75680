package io.millrace.timer.internal;

import io.millrace.api.Occurrence;
import io.millrace.host.internal.records.TimerState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a host does next about a timer. Whoever names itself in the timer's record runs the occurrence. */
final class TimerPlan {
    private static final Duration PAST_DUE_AFTER = Duration.ofSeconds(5);
    private static final Duration WHILE_ANOTHER_RUNS = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    sealed interface Step {}

    record Wait(Duration time) implements Step {}

    /** Bring the record up to date. */
    record Write(TimerState state) implements Step {}

    /** Write this claim, and call the function if nobody else has written first. */
    record Run(TimerState claim, Occurrence occurrence) implements Step {}

    /** The record, and whether the member that it names as holder is still one. */
    record Seen(Optional<TimerState> state, boolean holderIsAlive) {}

    private TimerPlan() {}

    /** Only on a host's {@code firstLook} does another schedule in the record mean that it has been changed, and so begins now. */
    static Step next(Schedule schedule, Seen seen, String me, boolean firstLook, Instant now) {
        boolean heldByAnother = seen.state()
                .map(TimerState::holder)
                .filter(holder -> !holder.equals(me))
                .isPresent();
        if (heldByAnother && seen.holderIsAlive()) {
            return new Wait(WHILE_ANOTHER_RUNS);
        }
        Instant since = seen.state()
                .filter(state -> !firstLook || heldByAnother || state.schedule().equals(schedule.toString()))
                .map(state -> Instant.ofEpochMilli(state.since()))
                .orElse(now);
        TimerState ours =
                state(schedule, since, seen.state().map(TimerState::last).orElse(null));
        Instant due = Instant.ofEpochMilli(ours.next());
        if (now.isBefore(due)) {
            return seen.state().equals(Optional.of(ours))
                    ? new Wait(Collections.min(List.of(LONGEST_WAIT, Duration.between(now, due))))
                    : new Write(ours);
        }
        boolean pastDue = heldByAnother
                || now.isAfter(due.plus(PAST_DUE_AFTER))
                || !schedule.after(due).isAfter(now);
        return new Run(ours.heldBy(me), new Occurrence(due, pastDue));
    }

    /** The record once an occurrence has ended. A clock that has been set back cannot make it due again. */
    static TimerState after(Schedule schedule, Occurrence occurrence, Instant now) {
        return state(
                schedule,
                Collections.max(List.of(now, occurrence.time())),
                occurrence.time().toEpochMilli());
    }

    private static TimerState state(Schedule schedule, Instant since, @Nullable Long last) {
        return new TimerState(
                schedule.toString(),
                since.toEpochMilli(),
                last,
                schedule.after(since).toEpochMilli(),
                null);
    }
}
