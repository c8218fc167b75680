package io.millrace.host.internal.partition;

/** Hears when a function gains or loses a partition. It runs on a user thread, and may block. */
public interface PartitionObserver {
    PartitionObserver NONE = new PartitionObserver() {};

    /** No call starts until this returns. If it throws, it is called again. */
    default void assigned(String partition) {}

    /** Unless the partition was {@code lost}, its next owner waits for this to return. */
    default void revoked(String partition, boolean lost) {}

    /** Unlike the others, this runs on the loop and must not block. */
    default void deadLettered(String partition) {}
}
