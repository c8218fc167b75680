package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Crashes;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.host.internal.trigger.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One partition's events on their way from one log through a lane, and the checkpoints that follow them. */
final class PartitionWork implements LogReader.Target, Delivery.Owner, CrashGuard.Guarded {
    /** After an owner has died, checkpoints come so often that the next would find the event that killed it close by. */
    private static final Duration WATCHFUL_INTERVAL = Duration.ofMillis(200);

    private static final Duration CALM_AFTER = Duration.ofSeconds(30);
    private static final Duration STALLED_AFTER = Duration.ofSeconds(50);
    private static final Duration POLL = Duration.ofMillis(500);

    private final HostContext host;
    private final Loop loop;
    private final LogFunction function;
    private final String partition;
    private final Fence fence;
    private final Delivery delivery;
    private final Runnable exhausted;
    private final Runnable superseded;
    private final Fault letterFault;
    private final Fault checkpointFault;
    private final LaneRunner lane;
    private final LogReader reader;

    private Crashes crashes;
    private long calmSince;
    private long tickedAt;
    private long movedAt;
    private long finishedThen;
    private boolean closed;

    /** {@code exhausted} runs if the log has been replaced, once all that was read from the old one is finished. {@code superseded} runs if someone else has written the head. */
    PartitionWork(
            HostContext host,
            LogFunction function,
            String partition,
            Fence fence,
            Delivery delivery,
            Runnable exhausted,
            Runnable superseded) {
        this.host = host;
        this.loop = host.env().loop();
        this.function = function;
        this.partition = partition;
        this.fence = fence;
        this.delivery = delivery;
        this.superseded = superseded;
        this.exhausted = exhausted;
        this.letterFault = host.env().faults().aboutPartition(subject());
        this.checkpointFault = host.env().faults().aboutPartition(subject());
        this.crashes = delivery.start().crashes();
        this.calmSince = loop.nanoTime();
        this.tickedAt = calmSince;
        this.movedAt = calmSince;
        this.lane = delivery.open(this);
        this.reader = function.log().open(host.env(), partition, delivery.start(), this);
        host.crashGuard().add(function.name(), partition, this);
        loop.schedule(interval(), this::checkpoint);
    }

    Checkpoint progress() {
        return delivery.progress().with(crashes);
    }

    Checkpoint finished() {
        return delivery.finished();
    }

    /** Makes one try to checkpoint. */
    CompletableFuture<Checkpoint> save() {
        return delivery.prepareCheckpoint().thenCompose(prepared -> fence.save(prepared.with(crashes)));
    }

    /** The same for an owner that has lived to hand the partition over. */
    CompletableFuture<?> saveLast() {
        crashes = Crashes.NONE;
        return save();
    }

    /** Reads no more, and starts no more calls. Completes once those that run have ended, outputs and all. */
    CompletableFuture<?> drain() {
        reader.close();
        return delivery.drain();
    }

    /** Interrupts running calls, and fixes the progress where it is. */
    void close() {
        if (!closed) {
            closed = true;
            reader.close();
            delivery.close();
            host.crashGuard().remove(function.name(), partition);
            letterFault.cancel();
            checkpointFault.cancel();
        }
    }

    PartitionReport report() {
        long finished = finished().sequenceNumber();
        Map<String, Long> joined = delivery.figures().joined();
        PartitionReport report = new PartitionReport(
                function.name(),
                partition,
                finished,
                reader.lastInPartition(),
                reader.lastOffered() > finished ? reader.lastOffered() : null,
                lane.oldestUnfinished().map(Instant::toEpochMilli).orElse(null),
                null,
                0,
                false,
                joined.isEmpty() ? null : joined);
        return checkpointFault
                .problem()
                .or(delivery::problem)
                .or(reader::problem)
                .or(() -> letterFault
                        .problem()
                        .map(cause -> cause.after("A dead letter cannot be stored, so the checkpoint waits.")))
                .or(lane::problem)
                .map(problem -> report.with(problem, false))
                .or(() ->
                        function.dispatcher().slowness(lane).or(this::stall).map(problem -> report.with(problem, true)))
                .orElse(report);
    }

    @Override
    public String subject() {
        return function.subject(partition);
    }

    @Override
    public int room() {
        return delivery.room();
    }

    @Override
    public int offer(List<? extends Incoming> events, long lastInPartition) {
        return delivery.offer(events, lastInPartition);
    }

    @Override
    public LogReader reader() {
        return reader;
    }

    @Override
    public void superseded() {
        superseded.run();
    }

    @Override
    public boolean mayRead() {
        return host.lease().held();
    }

    @Override
    public CompletableFuture<?> proveOwnership() {
        return fence.prove();
    }

    /** The events in the lane may exist nowhere else any more, so they are finished first. */
    @Override
    public void logReplaced() {
        if (!closed && progress().sequenceNumber() >= reader.lastOffered()) {
            exhausted.run();
        } else if (!closed) {
            lane.giveUpOnSetAside();
            loop.schedule(POLL, this::logReplaced);
        }
    }

    @Override
    public void roomFreed() {
        reader.roomFreed();
    }

    @Override
    public void storeLetter(Incoming event, Throwable cause, int failures, boolean onTrial, Runnable stored) {
        Instant now = loop.now();
        Supplier<CompletableFuture<Boolean>> write = () -> function.letters().store(event, cause, failures, now);
        whileOpen(() -> onTrial ? save().thenCompose(saved -> write.get()) : write.get(), () -> {
            function.observer().deadLettered(partition);
            stored.run();
        });
    }

    @Override
    public void removeLetter(Incoming event, Runnable removed) {
        whileOpen(() -> function.letters().remove(DeadLetter.idOf(event)), removed);
    }

    @Override
    public Crashes crashes() {
        return crashes;
    }

    @Override
    public CompletableFuture<?> record(Crashes latest) {
        if (closed) {
            return failedFuture(new NotStarted());
        }
        crashes = latest;
        return save();
    }

    @Override
    public void limitBatches(int most) {
        lane.limitBatches(most);
    }

    private void whileOpen(Supplier<CompletableFuture<Boolean>> write, Runnable done) {
        if (!closed) {
            letterFault.retry(write, written -> done.run());
        }
    }

    private void checkpoint() {
        if (closed) {
            return;
        }
        if (loop.hasElapsed(host.env().timings().checkpoint(), tickedAt)) {
            tick();
        }
        Bugs.whenDone(
                host.lease().held() && !closed ? save() : completedFuture(delivery.start()),
                saved -> {
                    checkpointFault.clear();
                    loop.schedule(interval(), this::checkpoint);
                },
                failure -> {
                    if (!closed) {
                        checkpointFault.raise(failure);
                    }
                    loop.schedule(host.env().timings().checkpoint(), this::checkpoint);
                });
    }

    private Duration interval() {
        return crashes.deaths() > 0 ? WATCHFUL_INTERVAL : host.env().timings().checkpoint();
    }

    private void tick() {
        tickedAt = loop.nanoTime();
        reader.tick();
        delivery.tick();
        long finished = lane.totals().finished();
        if (finished != finishedThen || !eventsWait() || lane.waitsByChoice()) {
            finishedThen = finished;
            movedAt = tickedAt;
        }
        // A call that takes minutes to exhaust the heap must still count as a death soon after the start.
        if (crashes.deaths() > 0
                && loop.hasElapsed(CALM_AFTER, calmSince)
                && (crashes.callForCare() || movedAt == tickedAt)) {
            calmSince = tickedAt;
            crashes = crashes.calmer();
            host.crashGuard().review();
        }
    }

    private boolean eventsWait() {
        return finished().backlog(0, reader.lastInPartition()) > 0;
    }

    /** Whatever the cause, and even if it is one that we have not thought of. */
    private Optional<Problem> stall() {
        return loop.hasElapsed(STALLED_AFTER, movedAt) && lane.totals().finished() == finishedThen && eventsWait()
                ? Optional.of(Problem.of("Events wait, but none has finished for "
                        + loop.since(movedAt).toSeconds() + " s."))
                : Optional.empty();
    }
}
