package io.millrace.host.internal.partition;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Crashes;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Stored;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This host's hold on one partition. It goes through its states in their order, each with one piece of work that is tried until
 * it succeeds. A handover may begin in any state from FENCING to RUNNING, and the partition may be lost in any.
 */
public final class PartitionOwner {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");

    /** The quickest SDKs take a partition that has not been renewed for 60 s, so one renewal may fail. */
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(24);

    private enum State {
        CLAIMING,
        FENCING,
        LOADING,
        ASSIGNING,
        RUNNING,
        CHANGING_LOG,
        DRAINING,
        SAVING,
        REVOKING,
        PASSING_ON,
        ENDED
    }

    /** What an owner needs of the function that it works for. */
    public interface Listener extends Delivery.Loader {
        /** Says where to start. {@code handedOver} is whether the former owner named this host. */
        CompletableFuture<Checkpoint> startAt(
                String partition, Optional<Stored<Checkpoint>> stored, boolean handedOver);

        void claimed();

        void foundNewLog(Instant createdAt);

        /** It gets the last progress, if any was made, as soon as the partition is no longer worked. */
        void stopped(String partition, Checkpoint progress);

        /** The observers have been told too. */
        void ended(String partition);
    }

    private final HostContext host;
    private final Loop loop;
    private final LogFunction function;
    private final String partition;
    private final String owner;
    private final Listener listener;
    private final Fence fence;
    private final Assignment assignment;
    private final Fault step;

    private State state = State.CLAIMING;
    private @Nullable Delivery delivery;
    private @Nullable PartitionWork work;
    private boolean proving;

    public PartitionOwner(HostContext host, LogFunction function, String partition, String owner, Listener listener) {
        this.host = host;
        this.loop = host.env().loop();
        this.function = function;
        this.partition = partition;
        this.owner = owner;
        this.listener = listener;
        this.fence = new Fence(host.env(), host.app(), function.records(), partition, owner);
        this.assignment = new Assignment(host, function, partition);
        this.step = host.env().faults().aboutPartition(function.subject(partition));
    }

    public void claim(Optional<Stored<Ownership>> listed) {
        Bugs.whenDone(fence.lost(), unused -> lose());
        Ownership former = listed.map(Stored::value).orElse(Ownership.RELEASED);
        // If an earlier try did win, the next listing names this host, which then claims again.
        enter(State.CLAIMING, () -> fence.claim(listed), won -> {
            if (won) {
                claimed(former);
            } else {
                lose();
            }
        });
    }

    /** Whether the claim has been won, and no handover has begun. */
    public boolean holds() {
        return state.compareTo(State.FENCING) >= 0 && state.compareTo(State.CHANGING_LOG) <= 0;
    }

    /** Empty unless its lane takes calls. */
    public Optional<Redrives> redrives() {
        return state == State.RUNNING ? requireNonNull(delivery).redrives() : Optional.empty();
    }

    public Figures figures() {
        return work == null ? Figures.NONE : requireNonNull(delivery).figures();
    }

    /** Moves the partition with nothing repeated. The successor is asked for last; empty means nobody. */
    public void handOver(Supplier<String> successor, Duration drainTime) {
        if (holds()) {
            CompletableFuture<?> drained = work == null ? completedFuture(true) : work.drain();
            enter(
                    State.DRAINING,
                    () -> CompletableFuture.anyOf(drained, loop.after(drainTime)),
                    unused -> drained(drained.isDone(), successor));
        }
    }

    /** Finds out whether the partition is still ours, since a listing says otherwise or it is time to renew. */
    public void verify() {
        if (state != State.CLAIMING
                && state != State.ENDED
                && !proving
                && host.lease().held()) {
            proving = true;
            // If it is not, the fence says so. Any other failure shows in the next checkpoint.
            Bugs.whenDone(fence.prove().handle((proven, failure) -> true), unused -> proving = false);
        }
    }

    /** Ends at once, and writes nothing more. */
    public void lose() {
        if (state != State.ENDED) {
            stopWork();
            enter(State.ENDED, () -> assignment.revoke(true).thenApply(unused -> partition), listener::ended);
        }
    }

    public Optional<PartitionReport> report() {
        Optional<PartitionReport> ofWork = Optional.ofNullable(work).map(PartitionWork::report);
        return state == State.ENDED
                ? Optional.empty()
                : step.problem()
                        .or(assignment::problem)
                        .map(problem -> ofWork.orElse(PartitionReport.of(function.name(), partition, -1, -1))
                                .with(problem, false))
                        .or(() -> ofWork);
    }

    /** How many of the partition's events have ever expired unread. */
    public long expired() {
        return work == null ? 0 : work.finished().lineage().expired();
    }

    private void claimed(Ownership former) {
        listener.claimed();
        loop.schedule(RENEWAL_INTERVAL, this::renew);
        boolean handedOver = former.owner().equals(owner);
        // A try whose write was in doubt must not count the same death again.
        AtomicReference<@Nullable Crashes> crashes = new AtomicReference<>();
        Fence.Choice start =
                stored -> listener.startAt(partition, stored, handedOver).thenApply(found -> {
                    crashes.compareAndSet(
                            null,
                            former.isClaimed() && !handedOver ? found.crashes().afterDeath() : found.crashes());
                    return found.with(requireNonNull(crashes.get()));
                });
        enter(State.FENCING, () -> fence.establish(start), this::fenced);
    }

    private void fenced(Checkpoint stored) {
        load(stored, loaded -> enter(State.ASSIGNING, assignment::assign, assigned -> run(loaded)));
    }

    private void load(Checkpoint stored, Consumer<Delivery> then) {
        enter(State.LOADING, () -> listener.load(partition, fence, stored).thenApply(this::keepIfWanted), then);
    }

    private Delivery keepIfWanted(Delivery loaded) {
        if (state == State.LOADING) {
            delivery = loaded;
        } else {
            loaded.close();
        }
        return loaded;
    }

    private void run(Delivery loaded) {
        state = State.RUNNING;
        work = new PartitionWork(host, function, partition, fence, loaded, this::logExhausted, this::lose);
    }

    private void logExhausted() {
        if (state != State.RUNNING) {
            return;
        }
        PartitionWork old = requireNonNull(work);
        Checkpoint last = old.progress();
        stopWork();
        work = null;
        enter(
                State.CHANGING_LOG,
                () -> old.save().thenCompose(saved -> FirstCheckpoint.inNewLog(function.log(), partition, last)),
                this::foundNewLog);
    }

    private void foundNewLog(Checkpoint start) {
        listener.foundNewLog(start.lineage().hubCreatedAt().orElseThrow());
        enter(State.CHANGING_LOG, () -> fence.save(start), saved -> load(saved, this::run));
    }

    private void drained(boolean inTime, Supplier<String> successor) {
        if (!inTime) {
            LOG.log(
                    Level.WARNING,
                    function.subject(partition)
                            + ": Work was still running after the drain time, so it is interrupted, and the next owner will repeat it. Raise millrace.drain-time if calls need longer.");
        }
        stopWork();
        PartitionWork last = work;
        enter(
                State.SAVING,
                () -> last == null ? completedFuture(true) : last.saveLast().thenApply(saved -> true),
                unused -> saved(successor));
    }

    private void saved(Supplier<String> successor) {
        enter(State.REVOKING, () -> assignment.revoke(false).thenApply(unused -> true), unused -> revoked(successor));
    }

    private void revoked(Supplier<String> successor) {
        enter(State.PASSING_ON, () -> fence.passTo(successor.get()).thenApply(unused -> true), unused -> lose());
    }

    private void renew() {
        if (state != State.ENDED) {
            verify();
            loop.schedule(RENEWAL_INTERVAL, this::renew);
        }
    }

    private void stopWork() {
        if (work != null) {
            work.close();
            listener.stopped(partition, work.progress());
        } else if (delivery != null) {
            delivery.close();
        }
    }

    /** Leaves the present state, whose work then leads nowhere, and tries the next one's until it succeeds. */
    private <T> void enter(State next, Supplier<CompletableFuture<T>> attempt, Consumer<T> succeeded) {
        state = next;
        step.cancel();
        step.retry(attempt, succeeded);
    }
}
