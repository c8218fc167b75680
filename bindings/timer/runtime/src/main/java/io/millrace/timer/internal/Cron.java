package io.millrace.timer.internal;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cron expression as Azure Functions reads it. Unlike in Unix, a day must match both its day of the month and its day of the week.
 *
 * <p>When the clocks change, a schedule for every hour goes on as time passes. One for certain hours runs once: at the end of an hour that
 * is skipped, and in the first of two that are repeated.
 */
record Cron(
        String text,
        ZoneId zone,
        BitSet seconds,
        BitSet minutes,
        BitSet hours,
        BitSet days,
        BitSet months,
        BitSet weekdays)
        implements Schedule {
    private static final int MAX_LENGTH = 700;
    /** The longest wait for a 29 February to fall on a given day of the week. */
    private static final int SEARCH_YEARS = 40;

    private static final Pattern ELEMENT = Pattern.compile("(?:\\*|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/(\\d{1,4}))?");

    /** {@code names} stand for the values from {@code least} on, and may be cut short. */
    private record Field(String what, int least, int most, List<String> names) {
        BitSet parse(String text) {
            BitSet values = new BitSet();
            for (String element : text.split(",", -1)) {
                Matcher parts = ELEMENT.matcher(element);
                if (!parts.matches()) {
                    throw bad(element);
                }
                int step = parts.group(3) == null ? 1 : Math.max(1, Integer.parseInt(parts.group(3)));
                int one = parts.group(1) == null ? least : value(parts.group(1));
                int other = parts.group(2) != null
                        ? value(parts.group(2))
                        : parts.group(1) == null || parts.group(3) != null ? most : one;
                // As in Azure, a range that runs backwards is turned round.
                for (int value = Math.min(one, other); value <= Math.max(one, other); value += step) {
                    values.set(value);
                }
            }
            return values;
        }

        private int value(String text) {
            int value = text.matches("\\d+")
                    ? Integer.parseInt(text)
                    : IntStream.range(0, names.size())
                            .filter(i -> names.get(i).startsWith(text.toUpperCase(Locale.ROOT)))
                            .map(i -> least + i)
                            .findFirst()
                            .orElse(-1);
            if (value < least || value > most) {
                throw bad(text);
            }
            return value;
        }

        private IllegalArgumentException bad(String element) {
            return new IllegalArgumentException(
                    "has '%s' for its %s, which must be from %d to %d".formatted(element, what, least, most));
        }
    }

    private static final List<Field> FIELDS = List.of(
            new Field("second", 0, 59, List.of()),
            new Field("minute", 0, 59, List.of()),
            new Field("hour", 0, 23, List.of()),
            new Field("day of the month", 1, 31, List.of()),
            new Field("month", 1, 12, Stream.of(Month.values()).map(Month::name).toList()),
            new Field(
                    "day of the week",
                    0,
                    6,
                    IntStream.range(0, 7)
                            .mapToObj(day -> DayOfWeek.SUNDAY.plus(day).name())
                            .toList()));

    static Cron parse(String text, ZoneId zone) {
        List<String> words = new ArrayList<>(List.of(text.split("\\s+", FIELDS.size() + 1)));
        if (words.size() == FIELDS.size() - 1) {
            words.addFirst("0");
        }
        if (words.size() != FIELDS.size() || text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "is neither a period nor five or six fields, in at most " + MAX_LENGTH + " characters");
        }
        IntFunction<BitSet> field = i -> FIELDS.get(i).parse(words.get(i));
        Cron cron = new Cron(
                String.join(" ", words),
                zone,
                field.apply(0),
                field.apply(1),
                field.apply(2),
                field.apply(3),
                field.apply(4),
                field.apply(5));
        cron.firstFrom(LocalDateTime.of(2000, 1, 1, 0, 0));
        return cron;
    }

    @Override
    public Instant after(Instant time) {
        ZoneRules rules = zone.getRules();
        boolean everyHour = hours.cardinality() == 24;
        Instant from = time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        while (true) {
            ZoneOffset offset = rules.getOffset(from.minusSeconds(everyHour ? 0 : 1));
            LocalDateTime local = firstFrom(LocalDateTime.ofInstant(from, offset));
            Instant found = local.toInstant(offset);
            ZoneOffsetTransition change = rules.nextTransition(from.minusSeconds(everyHour ? 0 : 1));
            if (change == null || found.isBefore(change.getInstant())) {
                if (everyHour || local.atZone(zone).getOffset().equals(offset)) {
                    return found;
                }
                from = found.plusSeconds(1);
            } else if (everyHour) {
                from = change.getInstant();
            } else if (change.isGap() && !local.isAfter(change.getDateTimeAfter())) {
                return change.getInstant();

            } else {
                from = change.getInstant().plusSeconds(1);
            }
        }
    }

    @Override
    public String toString() {
        return zone.normalized().equals(ZoneOffset.UTC) ? text : text + " in " + zone;
    }

    private LocalDateTime firstFrom(LocalDateTime start) {
        LocalDateTime time = start;
        while (time.getYear() <= start.getYear() + SEARCH_YEARS) {
            if (!months.get(time.getMonthValue())
                    || !days.get(time.getDayOfMonth())
                    || !weekdays.get(time.get(ChronoField.DAY_OF_WEEK) % 7)) {
                time = time.truncatedTo(ChronoUnit.DAYS).plusDays(1);
            } else if (!hours.get(time.getHour())) {
                time = time.truncatedTo(ChronoUnit.HOURS).plusHours(1);
            } else if (!minutes.get(time.getMinute())) {
                time = time.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
            } else if (!seconds.get(time.getSecond())) {
                time = time.plusSeconds(1);
            } else {
                return time;
            }
        }
        throw new IllegalArgumentException("names a day that no year has");
    }
}
