package io.millrace.amqp.internal;

import java.time.Instant;

/**
 * What a partition holds.
 *
 * @param firstSequenceNumber of the oldest kept event; when there is none, of the next to come
 * @param lastSequenceNumber of the newest event, even if that has expired; -1 if there never was one
 */
public record PartitionProperties(
        long firstSequenceNumber, long lastSequenceNumber, String lastOffset, Instant lastEnqueuedTime) {
    public boolean isEmpty() {
        return firstSequenceNumber > lastSequenceNumber;
    }
}
