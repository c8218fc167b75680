package io.millrace.cli.internal.session;

import io.millrace.common.internal.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.TypeConversionException;

/** Durations and times as people type them. */
public final class Times {

    private Times() {}

    public static Duration duration(String text) {
        return Durations.parse(text)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is no duration. Write one such as 30s, 15m, 2h or 7d."));
    }

    /** A time with its zone, or a duration, which means that long ago. */
    public static Instant instant(String text) {
        if (Durations.parse(text).isPresent()) {
            return Instant.now().minus(duration(text));
        }
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw new TypeConversionException(
                    "'" + text
                            + "' is no time. Write one with its zone, such as 2026-01-31T08:00:00Z, or how long ago, such as 15m.");
        }
    }
}
