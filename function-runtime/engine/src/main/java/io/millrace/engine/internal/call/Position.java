package io.millrace.engine.internal.call;

import java.time.Instant;

/** Where an event stands in its partition. */
public record Position(long sequenceNumber, String offset, Instant enqueuedTime) {}
