package io.millrace.ledger.internal;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a listing tells of an event that was given up on. Times are Unix milliseconds.
 *
 * @param error the latest failure's type and message, on one line
 */
public record DeadLetter(
        String hub,
        String partition,
        long sequenceNumber,
        long enqueuedTime,
        long failedAt,
        int failures,
        String error) {
    /**
     * The rest of a dead letter.
     *
     * @param event the AMQP message as the hub delivered it, at least from its annotations on
     * @param trace of the failure that made it a dead letter
     */
    public record Content(byte[] event, String trace) {}

    /**
     * Chooses dead letters. Null or empty text matches all.
     *
     * @param since the earliest {@code failedAt}
     * @param until the latest {@code failedAt}
     * @param error text that the error must hold, in any letter case
     */
    public record Filter(
            long since,
            long until,
            String partition,
            @Nullable Long sequenceNumber,
            String error) {
        public static final Filter ALL = new Filter(0, Long.MAX_VALUE, "", null, "");

        public boolean matches(DeadLetter letter) {
            return letter.failedAt() >= since
                    && letter.failedAt() <= until
                    && (partition.isEmpty() || partition.equals(letter.partition()))
                    && (sequenceNumber == null || sequenceNumber == letter.sequenceNumber())
                    && letter.error().toLowerCase(Locale.ROOT).contains(error.toLowerCase(Locale.ROOT));
        }
    }

    /** The same whenever the event fails again, and in order of arrival within a partition. */
    public String id() {
        return String.format(Locale.ROOT, "%s-%013d-%019d", Records.part(partition), enqueuedTime, sequenceNumber);
    }

    public DeadLetter failedAgain(String latestError) {
        return new DeadLetter(hub, partition, sequenceNumber, enqueuedTime, failedAt, failures + 1, latestError);
    }
}
