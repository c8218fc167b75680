package io.millrace.api;

/** Which calls of a function may run at the same time. */
public enum Ordering {
    /** One call at a time per partition, in the partition's order. */
    PARTITION,
    /** One call at a time per key within a partition, in the key's order. */
    KEY,
    /** Any calls, in any order. */
    NONE
}
