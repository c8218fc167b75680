package io.millrace.api;

import java.time.Instant;

/**
 * One run of a {@link TimerTrigger}.
 *
 * @param time when it was due. After missed occurrences, that is the first of them
 * @param pastDue whether it is late, as when no instance was running, or one died in the call
 */
public record Occurrence(Instant time, boolean pastDue) {}
