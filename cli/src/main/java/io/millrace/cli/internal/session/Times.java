package io.millrace.cli.internal.session;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Durations and times as people type and read them. */
public final class Times {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,6})(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private Times() {}

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new TypeConversionException("'" + text + "' is no duration. Write one such as 30s, 15m, 2h or 7d.");
        }
        return Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
    }

    /** A time with its zone, or a duration, which means that long ago. */
    public static Instant instant(String text) {
        if (DURATION.matcher(text.toLowerCase(Locale.ROOT)).matches()) {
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

    public static String rounded(Duration age) {
        return age.toHours() >= 48
                ? age.toDays() + "d"
                : age.toMinutes() >= 120
                        ? age.toHours() + "h"
                        : age.toSeconds() >= 120 ? age.toMinutes() + "m" : age.toSeconds() + "s";
    }
}
