package io.millrace.host.internal.delivery;

/** What a call finds attached if its transaction is to take effect once. Both methods must be called inside that. */
public interface InTransaction {
    InTransaction NONE = new InTransaction() {};

    /** Before the function. */
    default void begin() {}

    /** Once the function has given all of its outputs. */
    default void end() {}
}
