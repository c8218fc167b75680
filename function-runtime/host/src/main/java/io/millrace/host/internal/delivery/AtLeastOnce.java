package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Duplicates;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.Figures;
import io.millrace.host.internal.partition.Redrives;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.state.internal.keys.Firing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finishes an event when its outputs are written, and then checkpoints it. It has a head only once it has read a numbered event. */
final class AtLeastOnce implements Delivery, Redrives {
    private static final HeadSummary HAS_MARKS = HeadSummary.of(Commit.Mode.MARKS);

    private final Claim claim;
    private final Checkpoint start;
    private final Duplicates duplicates;
    private @Nullable CommitLog log;
    private @Nullable Commit committed;
    private @Nullable Owner owner;
    private @Nullable LaneRunner lane;
    private CompletableFuture<?> preparing = completedFuture(true);

    /** Both {@code log} and what it has {@code committed} are null if the partition has no head. */
    AtLeastOnce(Claim claim, Checkpoint start, @Nullable CommitLog log, @Nullable Commit committed) {
        this.claim = claim;
        this.start = start;
        this.log = log;
        this.committed = committed;
        this.duplicates = claim.duplicates(claim.hub(), committed == null ? Commit.Marks.NONE : committed.marks());
    }

    @Override
    public Checkpoint start() {
        return start;
    }

    @Override
    public LaneRunner open(Owner of) {
        owner = of;
        lane = claim.function()
                .dispatcher()
                .open(
                        claim.partition(),
                        new LaneStart(start.sequenceNumber(), start.beyond(), start.lettersThrough()),
                        of);
        return lane;
    }

    @Override
    public int room() {
        return lane().room();
    }

    @Override
    public int offer(List<? extends Incoming> events, long lastInPartition) {
        return lane().offer(events, lastInPartition, this::passingCopies);
    }

    @Override
    public Checkpoint finished() {
        return requireNonNull(owner).reader().withGaps(start.movedTo(lane().mark()));
    }

    @Override
    public Checkpoint progress() {
        return finished().withHead(committed == null ? null : HAS_MARKS);
    }

    /** The marks go first. A successor with a later checkpoint and earlier marks would let copies through. */
    @Override
    public CompletableFuture<Checkpoint> prepareCheckpoint() {
        CompletableFuture<Checkpoint> prepared = preparing.thenCompose(unused -> {
            Checkpoint finished = finished();
            Commit.Marks marks = duplicates.marks(finished.sequenceNumber());
            boolean unchanged = marks.equals(committed == null ? Commit.Marks.NONE : committed.marks());
            return (unchanged ? completedFuture(true) : commit(finished, marks))
                    .thenApply(done -> finished.withHead(committed == null ? null : HAS_MARKS));
        });
        preparing = prepared.handle((checkpoint, failure) -> {
            if (failure != null && Failures.unwrap(failure) instanceof CommitLog.Superseded) {
                requireNonNull(owner).superseded();
            }
            return true;
        });
        return prepared;
    }

    @Override
    public CompletableFuture<?> drain() {
        return lane().drain();
    }

    @Override
    public Optional<Problem> problem() {
        return Optional.empty();
    }

    @Override
    public Figures figures() {
        return Figures.ofReader(
                duplicates.dropped(), duplicates.missed(), lane().totals().passed());
    }

    @Override
    public Optional<Redrives> redrives() {
        return Optional.of(this);
    }

    @Override
    public boolean release(DeadLetter letter) {
        return lane().releaseLetter(letter.sequenceNumber());
    }

    @Override
    public CompletableFuture<?> call(DeadLetter letter, byte[] original) {
        Incoming event = claim.restore(letter, original);
        return event instanceof Firing ? failedFuture(PartitionLedger.hasNoState()) : lane().callOnce(event);
    }

    @Override
    public CompletableFuture<Boolean> remove(DeadLetter letter) {
        return claim.function().letters().remove(letter.id());
    }

    @Override
    public CompletableFuture<Boolean> settle() {
        return completedFuture(true);
    }

    @Override
    public void close() {
        if (lane != null) {
            claim.function().dispatcher().close(lane);
        }
    }

    private List<? extends Incoming> passingCopies(List<? extends Incoming> admitted) {
        List<Incoming> changed = null;
        for (int i = 0; i < admitted.size(); i++) {
            if (duplicates.isCopy(admitted.get(i), Stamp.of(admitted.get(i)))) {
                changed = changed == null ? new ArrayList<>(admitted) : changed;
                changed.set(i, Forwarded.passed(admitted.get(i)));
            }
        }
        return changed == null ? admitted : changed;
    }

    private CompletableFuture<?> commit(Checkpoint finished, Commit.Marks marks) {
        Commit next = new Commit(
                Commit.Mode.MARKS,
                Resume.at(finished, List.of()),
                marks,
                committed == null ? Commit.Outputs.begin(claim.env().newId()) : committed.outputs(),
                Commit.Letters.NONE,
                Map.of());
        return (log == null ? claim.openHead(false) : completedFuture(log)).thenCompose(open -> {
            log = open;
            return open.replace(Head.EMPTY, next, List.of()).thenRun(() -> {
                committed = next;
                open.tidy(0, OptionalLong.empty());
            });
        });
    }

    private LaneRunner lane() {
        return requireNonNull(lane);
    }
}
