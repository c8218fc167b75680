package io.millrace.api;

/**
 * A CDI event: this instance no longer runs a function on a partition.
 *
 * @param lost false in a planned move, where every call has ended and the next owner waits for observers to return;
 *     true if another instance may be running the partition already
 */
public record PartitionRevoked(String function, String partition, boolean lost) {}
