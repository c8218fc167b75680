package io.millrace.api;

/** A CDI event: this instance now runs a function on a partition. Observers return before its first call. */
public record PartitionAssigned(String function, String partition) {}
