package io.millrace.host.internal.trigger;

import io.millrace.engine.internal.call.Incoming;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Messages that any instance may take, each hidden from the others for a while. Its methods block. */
public non-sealed interface LeasedMessages extends Trigger {
    /** One that this instance has taken. Exactly one of its last three methods ends that. */
    interface Message {
        Incoming event();

        /** Keeps it hidden for longer. */
        void renew() throws IOException;

        /** Its call and outputs have succeeded. */
        void complete() throws IOException;

        /** It is to come again later, or to be given up on, as the trigger sees fit. */
        void fail(Throwable cause) throws IOException;

        /** It was never called, so another instance may have it at once. */
        void giveBack() throws IOException;
    }

    /**
     * How eagerly messages are taken.
     *
     * @param batchSize the most messages to take at once
     * @param refillAt more are taken when no more than this many are in hand
     * @param longestPoll how far the wait between two looks at an empty queue may grow
     */
    record Pace(int batchSize, int refillAt, Duration longestPoll, Duration renewEvery) {}

    Pace pace();

    List<Message> receive(int most) throws IOException;

    /** About how many wait or are in hand; but 0 if none could be taken now. */
    long length() throws IOException;

    /** About how many have been given up on, and are kept for an operator. */
    long givenUp() throws IOException;
}
