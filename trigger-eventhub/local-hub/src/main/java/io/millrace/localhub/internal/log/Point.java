package io.millrace.localhub.internal.log;

import io.millrace.amqp.internal.Wire;

/**
 * An event's place in a log.
 *
 * @param offset the byte position of its record, counting the records of all segments
 * @param time when it was enqueued, in Unix milliseconds; this never falls along a log
 */
record Point(long sequenceNumber, long offset, long time) {
    static final Point BEFORE_FIRST = new Point(-1, -1, 0);

    long valueOf(String annotation) {
        return switch (annotation) {
            case Wire.OFFSET -> offset;
            case Wire.ENQUEUED_TIME -> time;
            default -> sequenceNumber;
        };
    }
}
