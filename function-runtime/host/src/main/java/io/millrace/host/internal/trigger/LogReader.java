package io.millrace.host.internal.trigger;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.Checkpoint;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Carries one partition's events from one log to its target, with no gap that it has not reported. It belongs to the loop. */
public interface LogReader {
    /** What a reader needs of the partition's owner. */
    interface Target {
        /** Names the partition for an operator. */
        String subject();

        /** About how many more events would fit. After it has given 0, {@link LogReader#roomFreed} says when to ask again. */
        int room();

        /** Takes the next events, and returns how many fitted. */
        int offer(List<? extends Incoming> events, long lastInPartition);

        /** Whether no other host can have been allowed to take the partition, so that a link may be opened. */
        boolean mayRead();

        /** Makes sure of that with the store, after another reader has taken the link. */
        CompletableFuture<?> proveOwnership();

        /** The log has been recreated or has failed over. The reader has stopped. */
        void logReplaced();
    }

    void roomFreed();

    /** Called every few seconds. */
    void tick();

    /** Moves a checkpoint past the events that have expired just after it, and counts those that it passes. */
    Checkpoint withGaps(Checkpoint finished);

    long lastOffered();

    long lastInPartition();

    Optional<Problem> problem();

    void close();
}
