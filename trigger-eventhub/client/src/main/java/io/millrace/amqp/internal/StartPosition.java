package io.millrace.amqp.internal;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where in a partition a receiver starts, as the service's selector filter says it. */
public record StartPosition(String annotation, boolean inclusive, String value) {
    public static final StartPosition OLDEST = afterOffset("-1");
    public static final StartPosition LATEST = afterOffset("@latest");

    private static final Pattern SELECTOR = Pattern.compile(
            "\\s*amqp\\.annotation\\.(x-opt-(?:offset|sequence-number|enqueued-time))\\s*>(=?)\\s*('?)(-?\\d{1,18}|@latest)\\3\\s*");

    public static StartPosition afterOffset(String offset) {
        return new StartPosition(Wire.OFFSET, false, offset);
    }

    public static StartPosition fromOffset(String offset) {
        return new StartPosition(Wire.OFFSET, true, offset);
    }

    public static StartPosition afterSequenceNumber(long number) {
        return new StartPosition(Wire.SEQUENCE_NUMBER, false, Long.toString(number));
    }

    public static StartPosition fromSequenceNumber(long number) {
        return new StartPosition(Wire.SEQUENCE_NUMBER, true, Long.toString(number));
    }

    public static StartPosition fromTime(Instant time) {
        // Exclusive, because that is the form that all of Microsoft's clients use for times.
        return new StartPosition(Wire.ENQUEUED_TIME, false, Long.toString(time.toEpochMilli() - 1));
    }

    public static Optional<StartPosition> parse(String selector) {
        Matcher parts = SELECTOR.matcher(selector);
        return parts.matches()
                ? Optional.of(new StartPosition(parts.group(1), !parts.group(2).isEmpty(), parts.group(4)))
                : Optional.empty();
    }

    public boolean isLatest() {
        return value.equals(LATEST.value);
    }

    /** The least value of the annotation that an event may have. Not for {@link #LATEST} or an opaque offset. */
    public long least() {
        return Long.parseLong(value) + (inclusive ? 0 : 1);
    }

    public String selector() {
        return "amqp.annotation.%s %s '%s'".formatted(annotation, inclusive ? ">=" : ">", value);
    }
}
