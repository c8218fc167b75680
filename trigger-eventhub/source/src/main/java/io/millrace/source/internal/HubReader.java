package io.millrace.source.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.host.internal.trigger.PartitionedLog;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a link to one partition open, and does what its {@link LogCursor} says with the events.
 *
 * <p>Credit counts events, so it cannot bound bytes. The reader asks for what its target expects to fit. If that proves too much, it
 * closes the link, and opens it again once there is room.
 */
final class HubReader implements LogReader, Subscription.Listener {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration POLL = Duration.ofMillis(500);

    /** How long an event that the hub has described may take to arrive. */
    private static final Duration DELIVERY_GRACE = Duration.ofSeconds(5);

    private enum State {
        CONNECTING,
        AWAITING_ROOM,
        READING,
        STOPPED
    }

    private final HubLog log;
    private final Loop loop;
    private final String partition;
    private final Target target;
    private final Optional<Instant> hubCreatedAt;
    private final LogCursor cursor;
    private final Gaps gaps = new Gaps();
    private final LinkHealth health;

    private State state = State.CONNECTING;
    private @Nullable Subscription link;
    private Duration probeInterval = Duration.ZERO;
    private boolean mustProveOwnership;

    /** Whether the link may be to a hub that was replaced just before it opened. */
    private boolean logUnconfirmed;

    private int credit;
    private long heardAt;
    private long lastInPartition;
    private long lastOffered;

    HubReader(Environment env, HubLog log, String partition, Checkpoint start, Target target) {
        this.log = log;
        this.loop = env.loop();
        this.partition = partition;
        this.target = target;
        this.hubCreatedAt = start.lineage().hubCreatedAt();
        this.cursor = new LogCursor(start);
        this.health = new LinkHealth(env, target.subject());
        this.lastInPartition = start.sequenceNumber();
        this.lastOffered = start.sequenceNumber();
    }

    /** Starts reading, once the hub proves to be the one that the checkpoint counts in. */
    void connect() {
        // After another reader has taken the link, opening it again could take it from a rightful owner.
        CompletableFuture<?> proven = mustProveOwnership ? target.proveOwnership() : completedFuture(true);
        whileConnecting(proven.thenCompose(unused -> log.layout()), layout -> {
            mustProveOwnership = false;
            // All of a group's idle links together stay within ten management reads a second.
            probeInterval = Duration.ofMillis(
                    Math.max(30_000, 100L * layout.partitions().size()));
            if (isOurs(layout)) {
                attach();
            } else {
                leaveLog();
            }
        });
    }

    @Override
    public void roomFreed() {
        if (state == State.AWAITING_ROOM && target.room() > 0) {
            attach();
        } else if (state == State.READING && !logUnconfirmed) {
            int more = target.room() - credit;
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

    /** Tells a link that has stopped delivering from a partition that is merely idle. */
    @Override
    public void tick() {
        health.tick();
        roomFreed();
        if (state == State.READING && loop.hasElapsed(probeInterval, heardAt)) {
            long probedAt = loop.nanoTime();
            heardAt = probedAt;
            // If the hub cannot be asked, the link fails too, and that is reported.
            Bugs.whenDone(
                    log.ends(partition),
                    ends -> {
                        lastInPartition = ends.last();
                        loop.schedule(DELIVERY_GRACE, () -> reviewSilence(probedAt, ends));
                    },
                    failure -> {});
        }
    }

    @Override
    public Checkpoint withGaps(Checkpoint finished) {
        return gaps.applyTo(finished);
    }

    @Override
    public long lastOffered() {
        return lastOffered;
    }

    @Override
    public long lastInPartition() {
        return lastInPartition;
    }

    @Override
    public Optional<Problem> problem() {
        return health.problem();
    }

    @Override
    public void close() {
        detach(State.STOPPED);
        health.close();
    }

    @Override
    public void opened() {
        health.opened();
        Subscription opened = link;
        if (logUnconfirmed) {
            Bugs.whenDone(
                    log.layout(),
                    layout -> {
                        if (Objects.equals(opened, link)) {
                            confirm(layout);
                        }
                    },
                    failure -> {
                        if (Objects.equals(opened, link)) {
                            retryAfter(failure);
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
            WireEvent event = events.get(next);
            switch (cursor.judge(event.sequenceNumber(), event::enqueuedTime, heardAt)) {
                case SEEN -> next++;
                case NEXT -> next += offerRun(events.subList(next, events.size()));
                case AFTER_EXPIRY -> skipTo(event.sequenceNumber());
                case REOPEN -> reconnect();
                case OTHER_LOG -> leaveLog();
            }
        }
        roomFreed();
    }

    @Override
    public void failed(HubException failure) {
        mustProveOwnership = failure.kind() == HubException.Kind.STOLEN;
        if (failure.kind() == HubException.Kind.BAD_POSITION) {
            cursor.refused();
        }
        retryAfter(failure);
    }

    /** Offers the events up to the first hole, and returns how many those were. */
    private int offerRun(List<WireEvent> events) {
        List<HubEvent> run = new ArrayList<>(events.size());
        String hub = log.group().hub();
        long expected = events.getFirst().sequenceNumber();
        for (int i = 0; i < events.size() && events.get(i).sequenceNumber() == expected + i; i++) {
            run.add(new HubEvent(hub, partition, events.get(i)));
        }
        int kept = target.offer(run, lastInPartition);
        if (kept > 0) {
            cursor.passedOn(run.get(kept - 1).position());
            lastOffered = cursor.number();
        }
        if (kept < run.size()) {
            detach(State.AWAITING_ROOM);
        }
        return run.size();
    }

    private void reviewSilence(long probedAt, PartitionedLog.Ends ends) {
        if (state == State.READING
                && heardAt == probedAt
                && (credit > 0 || logUnconfirmed)
                && ends.last() != cursor.number()) {
            skipTo(ends.first());
            if (ends.last() > cursor.number()) {
                health.silent();
            }
            // An end that is behind the cursor may only be out of date. The next link will tell.
            reconnect();
        }
    }

    private void skipTo(long firstKept) {
        long missed = cursor.skipTo(firstKept);
        if (missed > 0) {
            gaps.add(missed, firstKept - 1, lastOffered, loop.now());
            LOG.log(
                    Level.WARNING,
                    "%s: %d events expired before they were read (sequence numbers %d to %d). Raise the hub's retention, or keep the function running."
                            .formatted(target.subject(), missed, firstKept - missed, firstKept - 1));
        }
    }

    private void confirm(PartitionedLog.Layout layout) {
        if (isOurs(layout)) {
            logUnconfirmed = false;
            roomFreed();
        } else {
            leaveLog();
        }
    }

    private boolean isOurs(PartitionedLog.Layout layout) {
        return hubCreatedAt.equals(Optional.of(layout.createdAt()));
    }

    private void leaveLog() {
        close();
        target.logReplaced();
    }

    private void reconnect() {
        detach(State.CONNECTING);
        connect();
    }

    private void retryAfter(Throwable failure) {
        detach(State.CONNECTING);
        whileConnecting(loop.after(health.failed(failure)), unused -> connect());
    }

    private <T> void whileConnecting(CompletableFuture<T> answer, Consumer<T> next) {
        Bugs.whenDone(
                answer,
                value -> {
                    if (state == State.CONNECTING) {
                        next.accept(value);
                    }
                },
                failure -> {
                    if (state == State.CONNECTING) {
                        retryAfter(failure);
                    }
                });
    }

    private void attach() {
        if (!target.mayRead()) {
            state = State.CONNECTING;
            whileConnecting(loop.after(POLL), unused -> attach());
            return;
        }
        state = State.READING;
        logUnconfirmed = !cursor.recognisesItsLog();
        credit = 0;
        heardAt = loop.nanoTime();
        link = log.source().open(partition, cursor.open(), this);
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
