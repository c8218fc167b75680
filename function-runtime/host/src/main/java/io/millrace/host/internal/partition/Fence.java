package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Stored;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The store's side of one claim of a partition. It keeps two promises whatever writes are lost or late: a checkpoint never moves back,
 * and once a successor has fenced, this owner cannot write one.
 *
 * <ol>
 *   <li>Claim the partition with a conditional write.
 *   <li>Read the checkpoint and its version.
 *   <li>Prove ownership with another conditional write. A listing never proves it.
 *   <li>Write the checkpoint on that version, which outdates the version that any former owner holds.
 *   <li>After any checkpoint write that is refused or in doubt, go back to step 2.
 * </ol>
 *
 * <p>Step 3 must come between 2 and 4: with the proof first, a successor could fence in between, and we would read and
 * then overwrite its version. Operations run one at a time, and any that fails may be called again.
 */
public final class Fence {
    /** Says that the partition belongs to someone else. */
    public static final class Lost extends RuntimeException implements Problem.Explained {
        private Lost(String partition) {
            super("Partition " + partition + " was taken by another reader.", null, false, false);
        }
    }

    /** Says what to write, given what is stored. */
    public interface Choice {
        CompletableFuture<Checkpoint> given(Optional<Stored<Checkpoint>> stored);
    }

    private final Offload io;
    private final AppRecords app;
    private final GroupRecords records;
    private final String partition;
    private final Ownership ours;
    private final CompletableFuture<Void> lost = new CompletableFuture<>();
    private CompletableFuture<?> lastOperation = completedFuture(true);
    private @Nullable String ownershipVersion;

    /** Our last checkpoint write, unless a later one is in doubt. */
    private @Nullable Written written;

    private record Written(Checkpoint checkpoint, String version) {}

    public Fence(Environment env, AppRecords app, GroupRecords records, String partition, String owner) {
        this.io = env.io();
        this.app = app;
        this.records = records;
        this.partition = partition;
        this.ours = new Ownership(owner, env.newId());
    }

    /** Completes when the partition has been passed on, or an operation finds that it is no longer ours. */
    public CompletableFuture<Void> lost() {
        return lost;
    }

    /** Step 1, on the ownership as it was listed. False means that someone else was first, or still holds it. */
    public CompletableFuture<Boolean> claim(Optional<Stored<Ownership>> listed) {
        String former = listed.map(stored -> stored.value().owner()).orElse("");
        // The listing of members may be older than the listing that named this owner.
        boolean mustBeGone = former.startsWith(Ownership.OUR_PREFIX) && !former.equals(ours.owner());
        ownershipVersion = listed.map(Stored::version).orElse(null);
        return inTurn(() -> (mustBeGone ? io.call(() -> app.isMember(former)) : completedFuture(false))
                .thenCompose(alive -> alive ? completedFuture(false) : tryWrite(ours)));
    }

    /** Steps 2 to 4. Gives what was written. */
    public CompletableFuture<Checkpoint> establish(Choice choice) {
        return inTurn(() -> fence(choice));
    }

    /** Makes the stored checkpoint at least this. */
    public CompletableFuture<Checkpoint> save(Checkpoint mark) {
        Choice greater = stored -> completedFuture(
                stored.map(Stored::value).filter(found -> found.isAheadOf(mark)).orElse(mark));
        return inTurn(() -> {
            Written last = written;
            if (last == null) {
                return fence(greater);
            }
            if (last.checkpoint().equals(mark) || last.checkpoint().isAheadOf(mark)) {
                return completedFuture(last.checkpoint());
            }
            return write(mark, last.version(), greater);
        });
    }

    /** Step 3 alone, which also renews the ownership in the eyes of SDK hosts. */
    public CompletableFuture<?> prove() {
        return inTurn(() -> writeOwnership(ours));
    }

    /** Names a successor, or nobody if that is empty. Having lost the partition already is as good. */
    public CompletableFuture<?> passTo(String successor) {
        // From then on it counts as lost, or a renewal that was waiting its turn would take it back.
        return inTurn(() -> writeOwnership(new Ownership(successor, "")).thenApply(passed -> lost.complete(null)))
                .exceptionallyCompose(failure -> lost.isDone() ? completedFuture(true) : failedFuture(failure));
    }

    private CompletableFuture<Checkpoint> fence(Choice choice) {
        return io.call(() -> records.checkpoint(partition))
                .thenCompose(stored -> choice.given(stored)
                        .thenCompose(chosen -> writeOwnership(ours)
                                .thenCompose(proven -> write(
                                        chosen, stored.map(Stored::version).orElse(null), choice))));
    }

    private CompletableFuture<Checkpoint> write(Checkpoint checkpoint, @Nullable String version, Choice ifRefused) {
        written = null;
        return io.call(() -> records.putCheckpoint(partition, checkpoint, version))
                .thenCompose(next -> {
                    if (next.isEmpty()) {
                        return fence(ifRefused);
                    }
                    written = new Written(checkpoint, next.get());
                    return completedFuture(checkpoint);
                });
    }

    /** A refusal may only mean that an earlier write of ours, whose reply was lost, did happen. */
    private CompletableFuture<Boolean> writeOwnership(Ownership ownership) {
        return tryWrite(ownership)
                .thenCompose(done -> done
                        ? completedFuture(true)
                        : io.call(() -> records.ownership(partition)).thenCompose(found -> {
                            if (found.isEmpty() || !found.get().value().equals(ours)) {
                                lost.complete(null);
                                throw new Lost(partition);
                            }
                            ownershipVersion = found.get().version();
                            return writeOwnership(ownership);
                        }));
    }

    private CompletableFuture<Boolean> tryWrite(Ownership ownership) {
        String version = ownershipVersion;
        return io.call(() -> records.putOwnership(partition, ownership, version))
                .thenApply(next -> {
                    next.ifPresent(newer -> ownershipVersion = newer);
                    return next.isPresent();
                });
    }

    private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> operation) {
        CompletableFuture<T> result = lastOperation
                .handle((value, failure) -> lost.isDone())
                .thenCompose(isLost -> isLost ? failedFuture(new Lost(partition)) : operation.get());
        lastOperation = result;
        return result;
    }
}
