package io.millrace.processor.internal.partition;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.engine.internal.Incoming;
import io.millrace.engine.internal.Lane;
import io.millrace.engine.internal.Loop;
import io.millrace.engine.internal.Mark;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.processor.internal.partition.ReadPosition.Continuity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries one partition's events from one log into a lane, with no gap that it has not reported.
 *
 * <p>Credit counts events, so it cannot bound bytes. The feed asks for what the lane expects to fit; if that proves too
 * much, it closes the link, and opens it again after the last event kept once there is room.
 */
final class Feed implements Subscription.Listener, Lane.Owner {

    private static final Duration POLL = Duration.ofMillis(500);

    /** How long an event that the hub has described may take to arrive. */
    private static final Duration DELIVERY_GRACE = Duration.ofSeconds(5);

    private enum State {
        CONNECTING,
        AWAITING_ROOM,
        READING,
        STOPPED
    }

    /** Why the partition's ends must be read before the link is opened again. */
    private enum Doubt {
        NONE,
        REFUSAL,
        SILENCE,
        HOLE
    }

    final Lane lane;

    private final PartitionContext context;
    private final Loop loop;
    private final String partition;
    private final Fence fence;
    private final Checkpoint start;
    private final Runnable exhausted;
    private final ReadPosition position;
    private final Gaps gaps;
    private final LinkHealth health;
    private final DeadLetterWriter deadLetters;

    private State state = State.CONNECTING;
    private Doubt doubt = Doubt.NONE;
    private @Nullable Subscription link;
    private boolean mustProveOwnership;

    /** Whether the link may be to a hub that was replaced just before it opened, with no anchor event to show that. */
    private boolean logUnconfirmed;

    private int credit;
    private long heardAt;
    private long lastInPartition;
    private long lastOffered;

    /** {@code exhausted} runs if the hub has a new log, once all that was read from the old one is finished. */
    Feed(PartitionContext context, String partition, Fence fence, Checkpoint start, Runnable exhausted) {
        this.exhausted = exhausted;
        this.context = context;
        this.loop = context.env().loop();
        this.partition = partition;
        this.fence = fence;
        this.start = start;
        this.position = new ReadPosition(start);
        this.gaps = new Gaps(loop, context.subject(partition));
        this.health = new LinkHealth(context.env(), context.faults(), context.subject(partition));
        this.deadLetters = new DeadLetterWriter(context, partition);
        this.lastInPartition = start.sequenceNumber();
        this.lastOffered = start.sequenceNumber();
        this.heardAt = loop.nanoTime();
        this.lane = context.dispatcher().open(partition, start.sequenceNumber(), start.beyond(), this);
    }

    /** Starts reading, once the hub proves to be the one that the checkpoint counts in. */
    void connect() {
        // After a theft, opening the link again could take it from a rightful owner.
        CompletableFuture<?> proven = mustProveOwnership ? fence.prove() : completedFuture(true);
        whenConnecting(proven.thenCompose(unused -> context.positions().hub()), hub -> {
            mustProveOwnership = false;
            if (!isOurLog(hub)) {
                leaveLog();
            } else if (doubt == Doubt.NONE) {
                attach();
            } else {
                whenConnecting(context.source().describe(partition), this::resolveDoubt);
            }
        });
    }

    /** What may be checkpointed now. */
    Checkpoint progress() {
        Mark mark = lane.mark();
        Checkpoint finished = mark.finished()
                .map(last -> start.movedTo(last.sequenceNumber(), last.offset(), Optional.of(last.enqueuedTime())))
                .orElse(start)
                .withBeyond(mark.beyond());
        return gaps.applyTo(finished);
    }

    long lastInPartition() {
        return lastInPartition;
    }

    Optional<String> fault() {
        return health.fault().or(deadLetters::fault).or(lane::fault);
    }

    /** The watchdog: tells a link that has stopped delivering from a partition that is merely idle. */
    void tick() {
        health.tick();
        roomFreed();
        if (state == State.READING && loop.hasElapsed(context.idleProbeInterval(), heardAt)) {
            long probedAt = loop.nanoTime();
            heardAt = probedAt;
            context.source().describe(partition).thenAccept(kept -> {
                lastInPartition = kept.lastSequenceNumber();
                loop.schedule(DELIVERY_GRACE, () -> {
                    if (state == State.READING
                            && heardAt == probedAt
                            && (credit > 0 || logUnconfirmed)
                            && kept.lastSequenceNumber() != position.sequenceNumber()) {
                        if (kept.lastSequenceNumber() > position.sequenceNumber()) {
                            health.silent();
                        }
                        investigate(Doubt.SILENCE);
                    }
                });
            });
        }
    }

    /** Reads no more. The lane goes on with what it has. */
    void stopReading() {
        detach(State.STOPPED);
        health.close();
    }

    void close() {
        stopReading();
        lane.close();
        deadLetters.close();
    }

    @Override
    public void opened() {
        health.opened();
        Subscription opened = link;
        if (logUnconfirmed) {
            context.positions().hub().whenComplete((hub, failure) -> {
                if (!Objects.equals(opened, link)) {
                    return;
                }
                if (failure != null) {
                    detach(State.CONNECTING);
                    retryAfter(failure);
                } else if (isOurLog(hub)) {
                    logUnconfirmed = false;
                    roomFreed();
                } else {
                    leaveLog();
                }
            });
        }
    }

    @Override
    public void received(List<WireEvent> events) {
        credit -= events.size();
        heardAt = loop.nanoTime();
        health.delivered();
        lastInPartition = events.getLast().lastInPartition();
        for (int next = 0; next < events.size() && state == State.READING; ) {
            Continuity continuity = position.of(events.get(next));
            if (continuity == Continuity.SEEN) {
                next++;
            } else if (continuity == Continuity.OTHER_LOG) {
                leaveLog();
            } else if (continuity == Continuity.HOLE && position.expired()) {
                // The link began at the oldest event, which can be later than the hub described.
                WireEvent oldest = events.get(next);
                skipExpired(new PartitionProperties(
                        oldest.sequenceNumber(), oldest.sequenceNumber(), oldest.offset(), oldest.enqueuedTime()));
            } else if (continuity == Continuity.HOLE && !gaps.holesAreExpected()) {
                investigate(Doubt.HOLE);
            } else {
                next += offerRun(events.subList(next, events.size()));
            }
        }
        roomFreed();
    }

    @Override
    public void failed(HubException failure) {
        detach(State.CONNECTING);
        mustProveOwnership = failure.kind() == Kind.STOLEN;
        doubt = failure.kind() == Kind.BAD_POSITION ? Doubt.REFUSAL : Doubt.NONE;
        retryAfter(failure);
    }

    @Override
    public void roomFreed() {
        if (state == State.AWAITING_ROOM && lane.room() > 0) {
            attach();
        } else if (state == State.READING && !logUnconfirmed) {
            int more = lane.room() - credit;
            // In bulk, because each grant is a frame to send.
            if (more > 0 && more >= credit) {
                if (credit == 0) {
                    heardAt = loop.nanoTime();
                }
                credit += more;
                requireNonNull(link).request(more);
            }
        }
    }

    @Override
    public CompletionStage<Boolean> claimOutageAllowance() {
        return context.evidence().claimAllowance();
    }

    @Override
    public CompletionStage<?> deadLetter(Incoming event, Throwable cause, int failures) {
        return deadLetters.write(event, cause, failures);
    }

    /** Offers the events up to the first hole, and returns how many those were. */
    private int offerRun(List<WireEvent> events) {
        List<HubEvent> run = new ArrayList<>(events.size());
        String hub = context.ledger().group().hub();
        long expected = events.getFirst().sequenceNumber();
        for (int i = 0; i < events.size() && events.get(i).sequenceNumber() == expected + i; i++) {
            run.add(new HubEvent(hub, partition, events.get(i)));
        }
        int kept = lane.offer(run, lastInPartition);
        if (kept > 0) {
            position.kept(events.get(kept - 1));
            lastOffered = position.sequenceNumber();
        }
        if (kept < run.size()) {
            detach(State.AWAITING_ROOM);
        }
        return run.size();
    }

    private void investigate(Doubt reason) {
        detach(State.CONNECTING);
        doubt = reason;
        connect();
    }

    /** The partition's ends tell why the hub did not simply go on: a new log, expiry, or compaction. */
    private void resolveDoubt(PartitionProperties kept) {
        // A description can be out of date. With an anchor, the next link will tell.
        if (kept.lastSequenceNumber() < position.sequenceNumber() && (doubt == Doubt.REFUSAL || !position.anchored())) {
            leaveLog();
            return;
        }
        if (!skipExpired(kept) && doubt == Doubt.HOLE) {
            gaps.compacted();
        }
        doubt = Doubt.NONE;
        attach();
    }

    private boolean skipExpired(PartitionProperties kept) {
        long missed = position.skipExpired(kept);
        if (missed > 0) {
            gaps.expired(missed, lastOffered, kept);
        }
        return missed > 0;
    }

    /** The events in the lane may exist nowhere else any more, so they are finished first. */
    private void leaveLog() {
        detach(State.CONNECTING);
        if (progress().sequenceNumber() >= lastOffered) {
            exhausted.run();
        } else {
            whenConnecting(loop.after(POLL), unused -> leaveLog());
        }
    }

    private boolean isOurLog(HubProperties hub) {
        return start.lineage().hubCreatedAt().equals(Optional.of(hub.createdAt()));
    }

    private void retryAfter(Throwable failure) {
        whenConnecting(loop.after(health.failed(failure)), unused -> connect());
    }

    private <T> void whenConnecting(CompletableFuture<T> answer, Consumer<T> next) {
        answer.whenComplete((value, failure) -> {
            if (state == State.CONNECTING && failure == null) {
                next.accept(value);
            } else if (state == State.CONNECTING) {
                retryAfter(failure);
            }
        });
    }

    private void attach() {
        if (!context.membership().leased()) {
            state = State.CONNECTING;
            whenConnecting(loop.after(POLL), unused -> attach());
            return;
        }
        state = State.READING;
        logUnconfirmed = !position.anchored();
        credit = 0;
        heardAt = loop.nanoTime();
        link = context.source().open(partition, position.resumeAt(), this);
        roomFreed();
    }

    private void detach(State next) {
        if (link != null) {
            link.close();
            link = null;
        }
        state = next;
    }
}
