package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Bugs;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.LaneOwner;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.trigger.LeasedMessages;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Takes leased messages as there is room for them, keeps them hidden while their calls run, and settles each. */
final class MessageRunner implements TriggerRunner {
    private static final Duration SHORTEST_POLL = Duration.ofMillis(100);

    private final HostContext host;
    private final Environment env;
    private final LeasedMessages source;
    private final Dispatcher dispatcher;
    private final LaneRunner lane;
    private final Fault receiving;
    private final Fault settling;
    private final Pacer polls;
    private final Set<LeasedMessages.Message> inHand = new HashSet<>();
    private final CompletableFuture<Void> emptied = new CompletableFuture<>();
    private int emptyPolls;
    private boolean polling;
    private boolean paused;
    private boolean leaving;

    MessageRunner(HostContext host, String function, LeasedMessages source, Dispatcher dispatcher) {
        this.host = host;
        this.env = host.env();
        this.source = source;
        this.dispatcher = dispatcher;
        this.lane = dispatcher.open("", LaneStart.after(-1), LaneOwner.NONE);
        this.receiving = env.faults().about(function);
        this.settling = env.faults().about(function);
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
        leaving = true;
        polls.stop();
        // Closing the lane gives back those that were never called.
        Bugs.whenDone(
                CompletableFuture.anyOf(lane.drain(), env.loop().after(host.drainTime())),
                unused -> dispatcher.close(lane));
        noteIfEmptied();
        return emptied;
    }

    @Override
    public void abandon() {
        leaving = true;
        polls.stop();
        dispatcher.close(lane);
        receiving.cancel();
        settling.cancel();
    }

    private CompletableFuture<Duration> poll() {
        LeasedMessages.Pace pace = source.pace();
        if (paused || inHand.size() > pace.refillAt()) {
            return completedFuture(pace.longestPoll());
        }
        polling = true;
        return env.threads()
                .letters()
                .call(() -> source.receive(pace.batchSize()))
                .handle((messages, failure) -> {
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
        CompletableFuture<Optional<Object>> called = lane.callOnce(message.event());
        renewLater(message, called);
        Bugs.whenDone(
                called,
                reply -> settle(message, message::complete),
                failure -> settle(
                        message, failure instanceof NotStarted ? message::giveBack : () -> message.fail(failure)));
    }

    /** A renewal that fails is made up for by the next. */
    private void renewLater(LeasedMessages.Message message, CompletableFuture<?> called) {
        env.loop().schedule(source.pace().renewEvery(), () -> {
            if (!called.isDone()) {
                Bugs.whenDone(
                        env.io().run(message::renew).handle((renewed, failure) -> true),
                        unused -> renewLater(message, called));
            }
        });
    }

    private void settle(LeasedMessages.Message message, Offload.Action outcome) {
        settling.retry(() -> env.threads().letters().run(outcome).thenApply(done -> true), done -> {
            inHand.remove(message);
            if (inHand.size() == source.pace().refillAt()) {
                polls.soon();
            }
            noteIfEmptied();
        });
    }

    private void noteIfEmptied() {
        if (leaving && !polling && inHand.isEmpty()) {
            emptied.complete(null);
        }
    }
}
