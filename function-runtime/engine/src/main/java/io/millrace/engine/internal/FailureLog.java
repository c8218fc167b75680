package io.millrace.engine.internal;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.lane.Effect;
import java.lang.System.Logger.Level;
import java.time.Duration;

/** Logs one lane's failures without flooding the log. It belongs to the loop. */
final class FailureLog {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final int LETTERS_PER_INTERVAL = 20;

    private final String function;
    private final String subject;
    private final Loop loop;
    private long intervalBeganAt;
    private boolean traced;
    private int letters;
    private int unlogged;

    FailureLog(String function, String partition, Loop loop) {
        this.function = function;
        this.subject = partition.isEmpty() ? function : function + ", partition " + partition;
        this.loop = loop;
        this.intervalBeganAt = loop.nanoTime();
    }

    void log(Effect.Warn warning) {
        if (loop.hasElapsed(INTERVAL, intervalBeganAt)) {
            intervalBeganAt = loop.nanoTime();
            traced = false;
            letters = 0;
        }
        if (warning.isLetter() ? ++letters > LETTERS_PER_INTERVAL : traced) {
            unlogged++;
            return;
        }
        traced |= !warning.isLetter();
        String others = unlogged == 0 ? "" : " (%d other failures since the last report.)".formatted(unlogged);
        unlogged = 0;
        LOG.log(
                Level.WARNING,
                () -> "%s: %s%s %s"
                        .formatted(
                                subject,
                                warning.summary(),
                                others,
                                warning.isLetter()
                                        ? "See 'millrace dead-letters list " + function + "'. "
                                                + Failures.describe(warning.failure())
                                        : Failures.trace(warning.failure())));
    }
}
