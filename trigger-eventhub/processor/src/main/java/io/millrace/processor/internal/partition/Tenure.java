package io.millrace.processor.internal.partition;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Loop;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.ledger.internal.Ownership;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Faults.Fault;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This host's hold on one partition: claim, fence, run, and then hand over or be replaced. */
public final class Tenure {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    /** The quickest SDKs take a partition that has not been renewed for 60 s, so one renewal may fail. */
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(24);

    /** A failed-over hub has other clocks, and repeating a little is better than skipping. */
    private static final Duration NEW_LOG_OVERLAP = Duration.ofMinutes(1);

    private static final Duration SLOW_OBSERVER = Duration.ofSeconds(30);
    private static final Duration OBSERVER_TIME = Duration.ofSeconds(2);

    private enum State {
        CLAIMING,
        STARTING,
        RUNNING,
        LEAVING,
        ENDED
    }

    private final PartitionContext context;
    private final Loop loop;
    private final String partition;
    private final Runnable claimed;
    private final Fence fence;
    private final Fault stepFault;
    private final Fault checkpointFault;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    private State state = State.CLAIMING;
    private @Nullable Feed feed;
    private boolean proving;

    /** The observer's last {@code assigned} call, until {@code revoked} has been started. */
    private @Nullable CompletableFuture<?> assignment;

    /** {@code claimed} runs once the claim is won. */
    public Tenure(PartitionContext context, String partition, String owner, Runnable claimed) {
        this.claimed = claimed;
        this.context = context;
        this.loop = context.env().loop();
        this.partition = partition;
        this.fence = new Fence(context.env(), context.app(), context.ledger(), partition, owner);
        this.stepFault = context.faults().aboutPartition(context.subject(partition));
        this.checkpointFault = context.faults().aboutPartition(context.subject(partition));
    }

    /** Completes when the tenure is over, however that came about. */
    public CompletableFuture<Void> start(Optional<Stored<Ownership>> listed) {
        fence.lost().thenRun(this::lose);
        step(() -> fence.claim(listed)).thenAccept(won -> {
            if (!won) {
                // If an earlier try did happen, the next listing names this host, which then claims again.
                lose();
                return;
            }
            state = State.STARTING;
            claimed.run();
            loop.schedule(RENEWAL_INTERVAL, this::renew);
            loop.schedule(CHECKPOINT_INTERVAL, this::checkpoint);
            step(() -> fence.establish(stored -> context.firstCheckpoint().choose(partition, stored)))
                    .thenAccept(start -> step(this::assign).thenRun(() -> read(start)));
        });
        return ended;
    }

    /** Whether the claim has been won, and no handover has begun. */
    public boolean holds() {
        return state == State.STARTING || state == State.RUNNING;
    }

    /** Moves the partition with nothing repeated. The successor is asked for last; empty means nobody. */
    public void handOver(Supplier<String> successor) {
        if (!holds()) {
            return;
        }
        state = State.LEAVING;
        drain().thenCompose(unused -> step(() -> feed == null
                        ? completedFuture(true)
                        : fence.save(feed.progress()).thenApply(saved -> true)))
                .thenCompose(unused -> revoke(false))
                .thenCompose(unused -> step(() -> fence.passTo(successor.get()).thenApply(passed -> true)))
                .thenRun(this::lose);
    }

    /** Finds out whether the partition is still ours, since a listing says otherwise or it is time to renew. */
    public void verify() {
        if (state != State.CLAIMING
                && state != State.ENDED
                && !proving
                && context.membership().leased()) {
            proving = true;
            fence.prove().whenComplete((proven, failure) -> proving = false);
        }
    }

    /** Ends the tenure at once, and writes nothing more. */
    public void lose() {
        if (state == State.ENDED) {
            return;
        }
        state = State.ENDED;
        if (feed != null) {
            feed.close();
        }
        stepFault.withdraw();
        checkpointFault.withdraw();
        revoke(true).thenRun(() -> ended.complete(null));
    }

    public Optional<PartitionReport> report() {
        Optional<String> fault = stepFault
                .message()
                .or(checkpointFault::message)
                .or(() -> feed == null ? Optional.empty() : feed.fault());
        if (state == State.ENDED || (feed == null && fault.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(new PartitionReport(
                context.function(),
                partition,
                feed == null ? -1 : feed.progress().sequenceNumber(),
                feed == null ? -1 : feed.lastInPartition(),
                feed == null
                        ? null
                        : feed.lane
                                .oldestUnfinished()
                                .map(Instant::toEpochMilli)
                                .orElse(null),
                fault.orElse(null)));
    }

    /** How many of the partition's events have ever expired unread. */
    public long expired() {
        return feed == null ? 0 : feed.progress().lineage().expired();
    }

    private CompletableFuture<Boolean> assign() {
        CompletableFuture<?> observed =
                context.env().userCode().run(() -> context.observer().assigned(partition));
        assignment = observed;
        loop.schedule(SLOW_OBSERVER, () -> {
            if (!observed.isDone() && state == State.STARTING) {
                stepFault.raise("An observer of PartitionAssigned has not returned, and no call starts until it does.");
            }
        });
        return observed.handle((unused, failure) -> {
            if (failure != null) {
                throw new IllegalStateException(
                        "An observer of PartitionAssigned failed: " + Failures.describe(failure), failure);
            }
            return true;
        });
    }

    private CompletableFuture<?> revoke(boolean lost) {
        CompletableFuture<?> assigned = assignment;
        assignment = null;
        if (assigned == null) {
            return completedFuture(true);
        }
        CompletableFuture<?> observed = assigned.handle((value, failure) -> true)
                .thenCompose(unused ->
                        context.env().userCode().run(() -> context.observer().revoked(partition, lost)))
                .exceptionally(failure -> {
                    LOG.log(
                            Level.WARNING,
                            context.subject(partition) + ": An observer of PartitionRevoked failed. "
                                    + Failures.trace(failure));
                    return null;
                });
        return CompletableFuture.anyOf(observed, loop.after(context.drainTime().plus(OBSERVER_TIME)));
    }

    private void read(Checkpoint start) {
        state = State.RUNNING;
        feed = new Feed(context, partition, fence, start, this::followNewLog);
        feed.connect();
    }

    private CompletableFuture<?> drain() {
        Feed draining = feed;
        if (draining == null) {
            return completedFuture(true);
        }
        draining.stopReading();
        CompletableFuture<Void> drained = draining.lane.drain();
        return CompletableFuture.anyOf(drained, loop.after(context.drainTime())).thenRun(() -> {
            if (!drained.isDone()) {
                LOG.log(
                        Level.WARNING,
                        context.subject(partition)
                                + ": Work was still running after the drain time, so it is interrupted, "
                                + "and the next owner will repeat it. Raise millrace.drain-time if calls need longer.");
            }
            draining.close();
        });
    }

    private void checkpoint() {
        if (state == State.ENDED) {
            return;
        }
        completedFuture(true).thenCompose(unused -> tick()).whenComplete((unused, failure) -> {
            if (failure == null) {
                checkpointFault.clear();
            } else if (state != State.ENDED) {
                checkpointFault.raise(Failures.message(failure));
            }
            loop.schedule(CHECKPOINT_INTERVAL, this::checkpoint);
        });
    }

    private CompletableFuture<?> tick() {
        Feed current = feed;
        if (current == null) {
            return completedFuture(true);
        }
        current.tick();
        return context.membership().leased() ? fence.save(current.progress()) : completedFuture(true);
    }

    private void renew() {
        if (state != State.ENDED) {
            verify();
            loop.schedule(RENEWAL_INTERVAL, this::renew);
        }
    }

    /** The hub was recreated or has failed over, so sequence numbers mean nothing, but times still do. */
    private void followNewLog() {
        Feed old = requireNonNull(feed);
        Checkpoint last = old.progress();
        old.close();
        feed = null;
        state = State.STARTING;
        Positions positions = context.positions();
        step(() -> fence.save(last)
                        .thenCompose(saved -> positions.hub())
                        .thenCompose(hub -> last.anchor()
                                .map(anchor -> positions.from(partition, anchor.minus(NEW_LOG_OVERLAP)))
                                .orElseGet(() -> positions.oldest(partition))
                                .thenApply(found -> found.with(last.lineage().newLog(hub.createdAt())))))
                .thenAccept(start -> {
                    if (context.newLogsReported()
                            .add(start.lineage().hubCreatedAt().orElseThrow())) {
                        LOG.log(
                                Level.WARNING,
                                "%s: The hub '%s' was recreated or has failed over. Reading goes on in its new log, from just before the time of each checkpoint."
                                        .formatted(
                                                context.function(),
                                                context.ledger().group().hub()));
                    }
                    step(() -> fence.save(start)).thenAccept(this::read);
                });
    }

    /** Tries until it works. If the tenure moves to another state meanwhile, what would follow never runs. */
    private <T> CompletableFuture<T> step(Supplier<CompletableFuture<T>> attempt) {
        State begunIn = state;
        return stepFault.retry(() -> state == begunIn && state != State.ENDED, attempt);
    }
}
