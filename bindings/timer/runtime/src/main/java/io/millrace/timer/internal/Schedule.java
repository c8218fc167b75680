package io.millrace.timer.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a timer is due. Its {@code toString} tells it from any other. */
public interface Schedule {
    /** .NET's form, as in {@code 1.12:00:00}. */
    Pattern TIME_SPAN = Pattern.compile("(?:(\\d{1,4})\\.)?([01]?\\d|2[0-3]):([0-5]\\d):([0-5]\\d)");

    /** The first occurrence that is later than this. */
    Instant after(Instant time);

    /** Throws {@link IllegalArgumentException} with the end of a sentence about the text. */
    static Schedule parse(String text, String zone) {
        String schedule = text.strip();
        Matcher span = TIME_SPAN.matcher(schedule);
        Optional<Duration> period = span.matches()
                ? Optional.of(Duration.parse("P%sDT%sH%sM%sS"
                        .formatted(
                                requireNonNullElse(span.group(1), "0"), span.group(2), span.group(3), span.group(4))))
                : Durations.parse(schedule);
        if (period.filter(length -> length.toSeconds() < 1).isPresent()) {
            throw new IllegalArgumentException("is shorter than a second");
        }
        return period.<Schedule>map(Every::new).orElseGet(() -> Cron.parse(schedule, Zones.named(zone)));
    }

    /** So long after the end of each run. */
    record Every(Duration period) implements Schedule {
        @Override
        public Instant after(Instant time) {
            return time.plus(period);
        }

        @Override
        public String toString() {
            return "every " + period.toSeconds() + "s";
        }
    }
}
