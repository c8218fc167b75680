package io.millrace.api;

/** What a function may know about the call that it is in. Declare it as a parameter. */
public interface Invocation {
    String functionName();

    /** 1 at first, and one more for each time that this event has failed by itself on this instance. */
    int attempt();

    /** Whether the call is for a dead letter that an operator has redriven, and so comes after later events. */
    default boolean redriven() {
        return false;
    }

    /** How many events the partition held beyond this call's, when the hub last said. */
    long backlog();

    /** Whether the partition is moving or the instance is stopping, so that long work should end soon. */
    boolean stopRequested();

    /**
     * Makes one of this call's events a dead letter, once the call has returned. The rest of the batch counts as handled.
     *
     * @throws IllegalArgumentException if the event is not part of this call
     */
    void reject(Event<?> event, Throwable cause);
}
