package io.millrace.engine.internal;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Keeps what is failing in a lane for status, and logs it without flooding the log. */
final class LaneFaults {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

    private final String function;
    private final String partition;
    private final Loop loop;
    private final NavigableMap<Long, String> bySequenceNumber = new TreeMap<>();
    private long loggedAt;
    private int unlogged;

    LaneFaults(String function, String partition, Loop loop) {
        this.function = function;
        this.partition = partition;
        this.loop = loop;
        this.loggedAt = loop.nanoTime() - LOG_INTERVAL.toNanos();
    }

    Optional<String> oldest() {
        return Optional.ofNullable(bySequenceNumber.firstEntry()).map(Map.Entry::getValue);
    }

    void batchFailed(List<Slot> slots, Throwable failure) {
        log(
                "A batch of %d from event %d failed, and is tried again in halves."
                        .formatted(slots.size(), slots.getFirst().sequenceNumber),
                failure);
    }

    void retrying(Slot slot, Throwable failure, FailureJudge.Reason reason) {
        String summary =
                "Event %d failed on attempt %d.%s".formatted(slot.sequenceNumber, slot.failures(), reason.explanation);
        bySequenceNumber.put(slot.sequenceNumber, summary + " " + Failures.describe(failure));
        log(summary, failure);
    }

    void gaveUp(Slot slot, Throwable cause) {
        clear(slot);
        String line = "%s, partition %s: Event %d becomes a dead letter; see 'millrace dead-letters list %s'. %s"
                .formatted(function, partition, slot.sequenceNumber, function, Failures.describe(cause));
        loop.execute(() -> LOG.log(Level.WARNING, line));
    }

    void clear(Slot slot) {
        if (slot.history != null) {
            bySequenceNumber.remove(slot.sequenceNumber);
        }
    }

    private void log(String summary, Throwable failure) {
        if (!loop.hasElapsed(LOG_INTERVAL, loggedAt)) {
            unlogged++;
            return;
        }
        String others = unlogged == 0 ? "" : " (%d other failures since the last report.)".formatted(unlogged);
        loggedAt = loop.nanoTime();
        unlogged = 0;
        loop.execute(() -> LOG.log(
                Level.WARNING,
                () -> "%s, partition %s: %s%s %s"
                        .formatted(function, partition, summary, others, Failures.trace(failure))));
    }
}
