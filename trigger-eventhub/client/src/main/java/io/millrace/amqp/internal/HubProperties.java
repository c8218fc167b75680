package io.millrace.amqp.internal;

import java.time.Instant;
import java.util.List;

/** A hub's partitions, and its creation time, which tells it from an earlier hub of the same name. */
public record HubProperties(Instant createdAt, List<String> partitions) {}
