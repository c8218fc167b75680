package io.millrace.engine.internal;

import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.lane.Effect;
import io.millrace.engine.internal.lane.Lane;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.engine.internal.output.Origin;
import io.millrace.engine.internal.output.Shipment;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Carries out a lane's effects. That is under the lane's monitor, so that outputs keep their order; so it only hands work to other threads. */
final class LaneEffects implements Origin {
    private final LaneRunner runner;
    private final Lane lane;
    private final LaneRunner.Shared function;
    private final Loop loop;
    private final LaneOwner owner;
    private final FailureLog log;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();

    @SuppressWarnings("UndefinedEquals")
    private final Set<CompletableFuture<Optional<Object>>> unanswered = new LinkedHashSet<>();

    LaneEffects(LaneRunner runner, Lane lane, LaneRunner.Shared function, String partition, LaneOwner owner) {
        this.runner = runner;
        this.lane = lane;
        this.function = function;
        this.loop = function.engine().loop();
        this.owner = owner;
        this.log = new FailureLog(function.policy().name(), partition, loop);
    }

    CompletableFuture<Void> drained() {
        return drained;
    }

    void expectAnswer(CompletableFuture<Optional<Object>> result) {
        unanswered.add(result);
    }

    void carryOut(List<Effect> effects) {
        for (int i = 0; i < effects.size(); i++) {
            switch (effects.get(i)) {
                case Effect.Send send ->
                    function.engine()
                            .outbox()
                            .send(new Shipment(this, send.call(), send.call().outputs()));
                case Effect.StoreLetter letter ->
                    loop.execute(() -> owner.storeLetter(
                            letter.event(),
                            letter.cause(),
                            letter.failures(),
                            letter.onTrial(),
                            () -> runner.tell(now -> lane.letterStored(letter.task()))));
                case Effect.RemoveLetter letter ->
                    loop.execute(() -> owner.removeLetter(
                            letter.event(), () -> runner.tell(now -> lane.letterRemoved(letter.task()))));
                case Effect.WakeAt wake ->
                    loop.schedule(
                            Duration.ofNanos(wake.nanoTime() - loop.nanoTime()), () -> runner.tell(lane::timePassed));
                case Effect.HoldBack hold -> function.permits().holdBack(hold.delay());
                case Effect.AskForEvents ask -> loop.execute(owner::roomFreed);
                case Effect.Drained done -> loop.execute(() -> drained.complete(null));
                case Effect.Answer answer -> answer(answer);
                case Effect.Warn warning -> loop.execute(() -> log.log(warning));
            }
        }
    }

    void close() {
        function.engine().outbox().flushSoon();
        List<CompletableFuture<?>> dropped = List.copyOf(unanswered);
        loop.execute(() -> {
            dropped.forEach(result -> result.completeExceptionally(new NotStarted()));
            drained.complete(null);
        });
    }

    @Override
    public boolean mayWrite() {
        return function.engine().leased(loop.nanoTime());
    }

    @Override
    public boolean isClosed() {
        return runner.isClosed();
    }

    @Override
    public boolean isProven() {
        return function.experience().proven();
    }

    @Override
    public void settled(List<Shipment> shipments) {
        runner.tell(now -> {
            for (Shipment shipment : shipments) {
                lane.outputsSettled((LaneCall) shipment.sender(), shipment.refusal());
            }
            return lane.changed();
        });
    }

    @SuppressWarnings("UndefinedEquals")
    private void answer(Effect.Answer answer) {
        unanswered.remove(answer.result());
        loop.execute(() -> {
            if (answer.failure() == null) {
                answer.result().complete(answer.reply());
            } else {
                answer.result().completeExceptionally(answer.failure());
            }
        });
    }
}
