package io.millrace.engine.internal;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One partition's way into a function: all that a trigger sees of the engine. Any thread may call it. */
public interface Lane {
    /** What a lane needs of whoever feeds it. No method may block. */
    interface Owner {
        /** Says, on the loop, that {@link Lane#room()} is worth asking again after it gave 0. */
        void roomFreed();

        /** Asks that this host, of all that run the function, may give up on an event while no call succeeds. */
        CompletionStage<Boolean> claimOutageAllowance();

        /** Stores a dead letter, however many tries that takes. The event is finished once this completes. */
        CompletionStage<?> deadLetter(Incoming event, Throwable cause, int failures);
    }

    /** About how many more events would fit. It gives 0 until they are worth fetching in bulk. */
    int room();

    /**
     * Takes the next events of the partition, in order.
     *
     * @param lastInPartition the sequence number at which the partition was last known to end
     * @return how many fitted; the rest must be offered again once there is room
     */
    int offer(List<? extends Incoming> events, long lastInPartition);

    Mark mark();

    /** When the oldest event that it holds unfinished was enqueued. */
    Optional<Instant> oldestUnfinished();

    /** What is holding the lane up, in words for an operator. */
    Optional<String> fault();

    /** Starts no more calls. Completes on the loop once running calls, their outputs and dead letters are done. */
    CompletableFuture<Void> drain();

    /** Interrupts running calls, drops all that is unfinished, and fixes the mark where it is. */
    void close();
}
