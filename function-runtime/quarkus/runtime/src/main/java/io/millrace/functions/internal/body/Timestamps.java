package io.millrace.functions.internal.body;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as senders write them. */
public final class Timestamps {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{1,30})?([eE]\\+?\\d{1,2})?");

    /** Its groups are the date, the time of day, and the zone: Z, or an offset's hours and minutes. */
    private static final Pattern TEXT = Pattern.compile(
            "(?i)(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?) ?(?:(Z|UTC)|([+-]\\d\\d):?(\\d\\d)?)?");

    /**
     * A unit of time, and the sizes of number that are taken for it. Any unit is so read from 1973 to 2286, and no two
     * overlap. The gaps keep out 20260131 and 20260131080000, which are dates.
     *
     * @param digits how many decimal places of a second it is
     */
    private record Unit(double least, double most, int digits, long secondsBefore1970) {}

    private static final List<Unit> UNITS = List.of(
            new Unit(0, 1e7, 0, 0),
            new Unit(1e8, 1e10, 0, 0),
            new Unit(1e11, 1e13, 3, 0),
            new Unit(1e14, 1e16, 6, 0),
            // .NET's ticks, which count from the year 1.
            new Unit(6.2e17, 7.3e17, 7, 62_135_596_800L),
            new Unit(7.3e17, 9.3e18, 9, 0));

    /** Of the most usual count, from 2001 to 2286. */
    private static final int MILLISECOND_DIGITS = 13;

    private Timestamps() {}

    /** Reads ISO 8601 with a zone, or a count since 1970. Otherwise it throws a {@link DateTimeException} that names the fix. */
    public static Instant parse(String text) {
        if (text.length() == MILLISECOND_DIGITS
                && text.charAt(0) != '0'
                && text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Instant.ofEpochMilli(Long.parseLong(text));
        }
        if (NUMBER.matcher(text).matches()) {
            return ofCount(text);
        }
        if (lacksZone(text.strip())) {
            throw new DateTimeException(text + " has no zone. Send it with Z or an offset.");
        }
        try {
            return OffsetDateTime.parse(isIsoInUtc(text) ? text : toIso(text)).toInstant();
        } catch (DateTimeParseException unknown) {
            throw new DateTimeException(
                    "'" + text + "' is no time. Send it as in 2026-01-31T08:00:00Z, or as milliseconds since 1970.");
        }
    }

    /** The usual form, which needs no further look. */
    static boolean isIsoInUtc(String text) {
        return text.length() >= 20 && text.charAt(10) == 'T' && text.endsWith("Z");
    }

    static boolean lacksZone(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches() && parts.group(3) == null && parts.group(4) == null;
    }

    /** Text that is in no form known here is given back as it is. */
    static String toIso(String text) {
        if (NUMBER.matcher(text).matches()) {
            return ofCount(text).toString();
        }
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            return text;
        }
        if (parts.group(3) == null && parts.group(4) == null) {
            throw new DateTimeException(
                    text + " has no zone. Send it with Z or an offset, or make the member a LocalDateTime.");
        }
        String time = parts.group(2).length() == "12:00".length()
                ? parts.group(2) + ":00"
                : parts.group(2).replace(',', '.');
        return parts.group(1) + "T" + time
                + (parts.group(3) != null ? "Z" : parts.group(4) + ":" + requireNonNullElse(parts.group(5), "00"));
    }

    private static Instant ofCount(String text) {
        BigDecimal count = new BigDecimal(text);
        double size = Math.abs(count.doubleValue());
        for (Unit unit : UNITS) {
            if (size >= unit.least() && size < unit.most()) {
                BigDecimal seconds = count.movePointLeft(unit.digits());
                long nanos = seconds.subtract(BigDecimal.valueOf(seconds.longValue()))
                        .movePointRight(9)
                        .longValue();
                return Instant.ofEpochSecond(seconds.longValue() - unit.secondsBefore1970(), nanos);
            }
        }
        throw new DateTimeException(
                text
                        + " could be many times. Send ISO 8601 or milliseconds since 1970, or say what it is with @JsonFormat.");
    }
}
