package io.millrace.host.internal.partition;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneOwner;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.trigger.LogReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** How one partition's events get into a lane, and how what that has done is made to last. It belongs to the loop. */
public interface Delivery {
    /** Reads what earlier owners have left beside a checkpoint that has just been fenced. It makes one try. */
    interface Loader {
        CompletableFuture<Delivery> load(String partition, Fence fence, Checkpoint stored);
    }

    /** What it needs of the partition's work. */
    interface Owner extends LaneOwner {
        LogReader reader();

        /** Someone else has written the partition's head, so nothing more can be committed. */
        void superseded();
    }

    /** Reading starts after this. */
    Checkpoint start();

    LaneRunner open(Owner owner);

    /** This and the next are as in {@link LogReader.Target}. */
    int room();

    int offer(List<? extends Incoming> events, long lastInPartition);

    /** The end of the finished prefix, whether or not a crash would keep it. */
    Checkpoint finished();

    /** Called every few seconds. */
    default void tick() {}

    /** The checkpoint that another owner could start from, should the store lose the one that it has. */
    Checkpoint progress();

    /** Gives what may be checkpointed, once all that it rests on is stored. It makes one try, even after {@link #close}. */
    CompletableFuture<Checkpoint> prepareCheckpoint();

    /** Starts no more calls. Completes once those that run have ended, outputs and all. */
    CompletableFuture<?> drain();

    Optional<Problem> problem();

    Figures figures();

    /** Empty while no dead letter can be redriven. */
    Optional<Redrives> redrives();

    /** Drops all that is unfinished. */
    void close();
}
