package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.LaneOwner;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.store.internal.Parallel;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Takes leased messages as there is room for them, keeps them hidden while their calls run, and settles each. */
final class MessageRunner implements TriggerRunner {
    private static final Duration SHORTEST_POLL = Duration.ofMillis(100);

    private static final int THREADS = 32;

    private final HostContext host;
    private final Environment env;
    /** Its own threads, so that a queue that hangs holds up no checkpoint. */
    private final Offload io;

    private final RetryPolicy retry;
    private final LeasedMessages source;
    private final Dispatcher dispatcher;
    private final LaneRunner lane;
    private final Fault receiving;
    private final Fault settling;
    private final Pacer polls;
    private final Set<LeasedMessages.Message> inHand = new HashSet<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private int emptyPolls;
    private boolean polling;
    private boolean paused;

    MessageRunner(HostContext host, FunctionPolicy function, LeasedMessages source, Dispatcher dispatcher) {
        this.host = host;
        this.env = host.env();
        this.io = Offload.to(Parallel.pool("millrace-messages", THREADS), env.loop());
        this.retry = function.retry();
        this.source = source;
        this.dispatcher = dispatcher;
        this.lane = dispatcher.open("", LaneStart.after(-1), LaneOwner.NONE);
        this.receiving = env.faults().about(function.name());
        this.settling = env.faults().about(function.name());
        this.polls = new Pacer(env.loop(), this::poll);
        polls.soon();
    }

    @Override
    public void pause(boolean now) {
        paused = now;
        polls.soon();
    }

    @Override
    public CompletableFuture<?> leave(Duration patience) {

        polls.stop();
        // Closing the lane gives back those that were never called.
        Bugs.whenDone(
                CompletableFuture.anyOf(lane.drain(), env.loop().after(host.drainTime())),
                unused -> dispatcher.close(lane));
        left.complete(null);
        noteIfEmptied();
        return emptied;
    }

    @Override
    public void abandon() {

        polls.stop();
        dispatcher.close(lane);
        receiving.cancel();
        left.complete(null);
        settling.cancel();
    }

    @Override
    public Optional<Problem> problem() {
        return lane.problem();
    }

    @Override
    public int inHand() {
        return inHand.size();
    }

    private CompletableFuture<Duration> poll() {
        LeasedMessages.Pace pace = source.pace();
        if (paused || inHand.size() > pace.refillAt()) {
            return completedFuture(pace.longestPoll());
        }
        polling = true;
        return io.call(() -> source.receive(pace.batchSize())).handle((messages, failure) -> {
            polling = false;
            if (failure == null) {
                receiving.clear();
                messages.forEach(this::call);
            } else {
                receiving.raise(failure);
            }
            noteIfEmptied();
            emptyPolls = failure == null && !messages.isEmpty() ? 0 : emptyPolls + 1;
            return emptyPolls == 0
                    ? Duration.ZERO
                    : new Backoff(SHORTEST_POLL, pace.longestPoll()).after(emptyPolls, env.random());
        });
    }

    private void call(LeasedMessages.Message message) {
        inHand.add(message);
        CompletableFuture<Optional<Object>> called = callUntilItCounts(message.event(), 1);
        // A task that is scheduled cannot be taken back, so it must not keep a finished message on the heap.
        AtomicReference<Optional<LeasedMessages.Message>> running = new AtomicReference<>(Optional.of(message));
        called.whenComplete((reply, failure) -> running.set(Optional.empty()));
        renewLater(running);
        Bugs.whenDone(
                called,
                reply -> settle(message, message::complete),
                failure -> settle(
                        message, failure instanceof NotStarted ? message::giveBack : () -> message.fail(failure)));
    }

    /** The trigger counts an attempt each time that a message is taken. So after a failure that is to use none, it stays in hand. */
    private CompletableFuture<Optional<Object>> callUntilItCounts(Incoming event, int tries) {
        return lane.callOnce(event)
                .exceptionallyCompose(failure -> retry.freeWaitAfter(failure, tries, env.random())
                        .map(wait -> CompletableFuture.anyOf(env.loop().after(wait), left)
                                .thenCompose(unused ->
                                        paused ? failedFuture(new NotStarted()) : callUntilItCounts(event, tries + 1)))
                        .orElseGet(() -> failedFuture(failure)));
    }

    /** A renewal that fails is made up for by the next. */
    private void renewLater(AtomicReference<Optional<LeasedMessages.Message>> running) {
        env.loop().schedule(source.pace().renewEvery(), () -> {
            LeasedMessages.Message message = running.get().orElse(null);
            if (message != null) {
                Bugs.whenDone(io.run(message::renew).handle((renewed, failure) -> true), unused -> renewLater(running));
            }
        });
    }

    private void settle(LeasedMessages.Message message, Offload.Action outcome) {
        settling.retry(() -> io.run(outcome).thenApply(done -> true), done -> {
            inHand.remove(message);
            if (inHand.size() == source.pace().refillAt() || inHand.isEmpty()) {
                // A message that has failed may be back soon.
                emptyPolls = 0;
                polls.soon();
            }
            noteIfEmptied();
        });
    }

    private void noteIfEmptied() {
        if (left.isDone() && !polling && inHand.isEmpty()) {
            emptied.complete(null);
        }
    }
}
