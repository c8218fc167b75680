package io.millrace.host.internal.operator;

/** What a rewind does with a function's state. */
public enum StateChoice {
    /** Goes back to a snapshot, and to the positions that it was taken at. */
    RESTORE,
    /** Begins with none. */
    RESET,
    /** Leaves it as it is, so events that are read again count again. */
    KEEP
}
