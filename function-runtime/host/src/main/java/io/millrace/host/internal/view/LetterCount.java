package io.millrace.host.internal.view;

import io.millrace.host.internal.records.DeadLetters;
import java.io.IOException;
import java.time.Duration;

/** Keeps a function's count of dead letters fresh, and lists them as seldom as that allows. */
final class LetterCount {
    /** For letters that a host wrote just before it crashed, which no version tells of. */
    private static final Duration RECOUNT_INTERVAL = Duration.ofMinutes(2);

    private DeadLetters.Summary summary = DeadLetters.Summary.NONE;
    private String version = "";
    private Duration countedAt = RECOUNT_INTERVAL.negated();

    DeadLetters.Summary latest() {
        return summary;
    }

    void update(DeadLetters letters, Duration now) throws IOException {
        String current = letters.version();
        if (!current.equals(version) || now.minus(countedAt).compareTo(RECOUNT_INTERVAL) >= 0) {
            summary = letters.summary();
            version = current;
            countedAt = now;
        }
    }
}
