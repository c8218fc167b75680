package io.millrace.host.internal.trigger;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Stored;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Numbered events in partitions, each of which has one owner and a checkpoint. Use it on the host's loop. */
public non-sealed interface PartitionedLog extends Trigger {
    /** {@code createdAt} tells a log from an earlier one of the same name. */
    record Layout(Instant createdAt, List<String> partitions) {}

    /** The numbers of a partition's oldest kept event and of its newest. Either may be somewhat behind the truth. */
    record Ends(long first, long last) {
        /** Whether a reader that has got this far has nothing left to read. One that is beyond the end may be in another log. */
        public boolean areReachedAt(long sequenceNumber) {
            return last == sequenceNumber || (last > sequenceNumber && first > last);
        }
    }

    /** Says that the log does not exist, as opposed to being out of reach. */
    boolean isGone(Throwable failure);

    /** Says that a link was refused because the partition has an owner. */
    boolean isTaken(Throwable failure);

    /** The log as it is after this call. */
    CompletableFuture<Layout> layout();

    CompletableFuture<Ends> ends(String partition);

    /** How many {@link #ends} a mere observer may ask for in a second. */
    int readsPerSecond();

    /** The checkpoint just before a place, or as near as the kept events reach. It may take the partition's link. */
    CompletableFuture<Checkpoint> find(String partition, Place place);

    /** The first kept event with this number or a later one, which must exist. It may take the partition's link. */
    CompletableFuture<Incoming> read(String partition, long sequenceNumber);

    /** Completes once there is an event beyond these ends. It costs no read, fails if the partition gets an owner, and ends when cancelled. */
    default CompletableFuture<?> nextEvent(String partition, Ends known) {
        return new CompletableFuture<>();
    }

    /** A checkpoint that another kind of host has left in a place of its own. It blocks. */
    default Optional<Stored<Checkpoint>> earlierCheckpoint(Store store, String partition) throws IOException {
        return Optional.empty();
    }

    /** Makes one of ours of a checkpoint that another kind of host wrote. */
    default CompletableFuture<Checkpoint> adopt(String partition, Stored<Checkpoint> foreign, Layout layout) {
        return completedFuture(foreign.value().in(layout.createdAt()));
    }

    /** Starts reading after a checkpoint. The target hears nothing before this returns. */
    LogReader open(Environment env, String partition, Checkpoint after, LogReader.Target target);

    /** An event again, from its {@link Incoming#original}. Any thread may ask. */
    Incoming restore(String hub, String partition, byte[] original);

    /** The ways in which its senders may spread keys over its partitions. With none, every key counts as in place. */
    default List<KeyRule> keyRules() {
        return List.of();
    }

    /** Another log of the same kind, to look at without disturbing its owners. Empty if this one's connection does not reach it. */
    default Optional<PartitionedLog> neighbour(Group other) {
        return Optional.empty();
    }
}
