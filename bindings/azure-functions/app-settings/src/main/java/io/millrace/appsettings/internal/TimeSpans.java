package io.millrace.appsettings.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** .NET's way to write a duration. */
public final class TimeSpans {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,4})\\.)?(\\d{1,2}):(\\d{1,2})(?::(\\d{1,2}(?:\\.\\d{1,7})?))?");

    private TimeSpans() {}

    /** The same as one of our settings has it, and at least a millisecond. */
    public static String asSetting(String what, String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("%s is '%s', which is not of the form hh:mm:ss".formatted(what, text));
        }
        Duration span = Duration.parse("P%sDT%sH%sM%sS"
                .formatted(
                        requireNonNullElse(parts.group(1), "0"),
                        parts.group(2),
                        parts.group(3),
                        requireNonNullElse(parts.group(4), "0")));
        return Math.max(1, span.toMillis()) + "ms";
    }
}
