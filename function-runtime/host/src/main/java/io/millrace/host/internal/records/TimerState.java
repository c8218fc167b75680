package io.millrace.host.internal.records;

import org.jspecify.annotations.Nullable;

/**
 * Where a timer function stands. Times are Unix milliseconds.
 *
 * @param schedule as the host that wrote this has it
 * @param since the next occurrence is the first after this
 * @param last when the latest call that ended was due, or null
 * @param next when that occurrence is, for the scaler
 * @param holder the member that is running it, or null
 */
public record TimerState(
        String schedule,
        long since,
        @Nullable Long last,
        long next,
        @Nullable String holder) {
    /** The kind of trigger that has such a record. */
    public static final String KIND = "timer";

    public TimerState heldBy(@Nullable String member) {
        return new TimerState(schedule, since, last, next, member);
    }
}
