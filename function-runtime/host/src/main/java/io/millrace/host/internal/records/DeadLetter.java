package io.millrace.host.internal.records;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Incoming;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a listing tells of an event that was given up on. Times are Unix milliseconds.
 *
 * @param error the type and message of the latest failure's deepest cause, on one line
 * @param causes the same for those around it, or null if only the {@link Content#trace} has them all
 * @param redrive the id of the last redrive that tried it, or null
 * @param part what it is, if not an event of the function's hub: a timer, a window, or an output that was refused
 */
public record DeadLetter(
        String hub,
        String partition,
        long sequenceNumber,
        long enqueuedTime,
        long failedAt,
        int failures,
        String error,
        @Nullable String causes,
        @Nullable String redrive,
        @Nullable String part) {
    /** The {@code part} of an output that its sink refused after it was committed. */
    public static final String OUTPUT = "output";
    /** Even if every character must be escaped, it then fits a record beside the error. */
    private static final int MAX_CAUSES = 400;

    private static final Pattern CLASS_NAME = Pattern.compile("\\w+\\.[\\w.$]+(?=:|$)");

    /**
     * The rest of a dead letter.
     *
     * @param event as its trigger delivered it; for a hub, the AMQP message from its annotations on
     * @param trace of the failure that made it a dead letter
     */
    public record Content(byte[] event, String trace) {}

    /**
     * Chooses dead letters. Null or empty text matches all.
     *
     * @param since the earliest {@code failedAt}
     * @param until the latest {@code failedAt}
     * @param error text that some cause of the failure must hold, in any letter case
     */
    public record Filter(
            long since,
            long until,
            String partition,
            @Nullable Long sequenceNumber,
            String error) {
        public static final Filter ALL = new Filter(0, Long.MAX_VALUE, "", null, "");

        boolean matchesPlace(DeadLetter letter) {
            return letter.failedAt() >= since
                    && letter.failedAt() <= until
                    && (partition.isEmpty() || partition.equals(letter.partition()))
                    && (sequenceNumber == null || sequenceNumber == letter.sequenceNumber());
        }

        boolean isIn(String text) {
            return text.toLowerCase(Locale.ROOT).contains(error.toLowerCase(Locale.ROOT));
        }
    }

    public static DeadLetter of(String hub, Incoming event, Throwable cause, int failures, Instant now) {
        return new DeadLetter(
                hub,
                event.partition(),
                event.sequenceNumber(),
                event.enqueuedTime().toEpochMilli(),
                now.toEpochMilli(),
                failures,
                Failures.describe(cause),
                outerCauses(cause),
                null,
                event.part().isEmpty() ? null : event.part());
    }

    public static String idOf(Incoming event) {
        return idOf(event.partition(), event.enqueuedTime().toEpochMilli(), event.sequenceNumber(), event.part());
    }

    private static String idOf(String partition, long enqueuedTime, long sequenceNumber, String part) {
        return String.format(
                Locale.ROOT,
                "%s-%013d-%019d%s",
                Records.part(partition),
                enqueuedTime,
                sequenceNumber,
                part.isEmpty() ? "" : "-" + Records.part(part));
    }

    /** The same whenever the event fails again, and in order of arrival within a partition. */
    public String id() {
        return idOf(partition, enqueuedTime, sequenceNumber, requireNonNullElse(part, ""));
    }

    /** The class of its error, which quotes nothing of the event. Empty if the error does not start with one. */
    public String errorClass() {
        Matcher name = CLASS_NAME.matcher(error);
        return name.lookingAt() ? name.group() : "";
    }

    public DeadLetter failedAgain(String inRedrive, Throwable cause) {
        return new DeadLetter(
                hub,
                partition,
                sequenceNumber,
                enqueuedTime,
                failedAt,
                failures + 1,
                Failures.describe(cause),
                outerCauses(cause),
                inRedrive,
                part);
    }

    public DeadLetter passedOver(String inRedrive) {
        return new DeadLetter(
                hub, partition, sequenceNumber, enqueuedTime, failedAt, failures, error, causes, inRedrive, part);
    }

    private static @Nullable String outerCauses(Throwable failure) {
        List<String> all = Failures.causes(failure);
        String outer = String.join("\n", all.subList(0, all.size() - 1));
        return outer.length() > MAX_CAUSES ? null : outer;
    }
}
