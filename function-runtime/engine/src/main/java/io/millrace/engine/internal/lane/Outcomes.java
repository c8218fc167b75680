package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.failure.Failure;
import io.millrace.engine.internal.memory.LaneBytes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Settles a lane's calls: when they end, and again when their outputs are written. */
final class Outcomes {
    private final FunctionPolicy policy;
    private final Experience experience;
    private final Orders orders;
    private final Retries retries;
    private final Letters letters;
    private final LaneBytes bytes;
    private final @Nullable Ledger ledger;
    private final Effects effects;

    /** Calls that are running, or whose outputs are being written. */
    int unsettled;

    long successes;
    long events;
    long passed;

    Outcomes(
            FunctionPolicy policy,
            Experience experience,
            Orders orders,
            Retries retries,
            Letters letters,
            LaneBytes bytes,
            @Nullable Ledger ledger,
            Effects effects) {
        this.policy = policy;
        this.experience = experience;
        this.orders = orders;
        this.retries = retries;
        this.letters = letters;
        this.bytes = bytes;
        this.ledger = ledger;
        this.effects = effects;
    }

    void ended(LaneCall call, @Nullable Throwable failure, boolean stopping, long now) {
        boolean allRejected = call.rejections().size() == call.size();
        if (call.tasks.getFirst().result != null) {
            endedOnce(
                    call,
                    failure == null && allRejected
                            ? Failure.rejected(call.rejections()
                                            .values()
                                            .iterator()
                                            .next())
                                    .error()
                            : failure);
        } else if (failure != null) {
            unsettled--;
            // A channel hands back what nobody has asked for, which is no failure to warn of.
            retries.threw(call, stopping && policy.retry().waitsOn(failure) ? new NotStarted() : failure, now);
        } else if (allRejected) {
            unsettled--;
            retries.allRejected(call, now);
        } else if (call.ranNothing) {
            unsettled--;
            passed += call.wasStale ? call.size() : 0;
            if (ledger != null) {
                ledger.succeeded(call);
            }
            letters.handled(call.tasks);
            call.tasks.forEach(task -> retries.ranNothing(task, now));
        } else {
            succeeded(call, retries.succeeded(call, now));
        }
    }

    void outputsSettled(LaneCall call, @Nullable Throwable refusal) {
        bytes.releaseOutputs(call.outputBytes());
        settle(call, refusal);
    }

    private void succeeded(LaneCall call, List<Task> handled) {
        successes++;
        events += call.size();
        call.handled = handled;
        if (!policy.readsItsOutputs()) {
            orders.release(call.tasks);
        }
        if (ledger != null) {
            ledger.succeeded(call);
            settle(call, null);
        } else if (call.outputs().isEmpty()) {
            settle(call, null);
        } else {
            bytes.takeOutputs(call.outputBytes());
            effects.accept(new Effect.Send(call));
        }
    }

    private void endedOnce(LaneCall call, @Nullable Throwable failure) {
        if (failure == null) {
            succeeded(call, call.tasks);
        } else {
            unsettled--;
            orders.release(call.tasks);
            if (!call.redriven() && !(failure instanceof NotStarted)) {
                effects.accept(new Effect.Warn("A call failed, at attempt " + call.attempt() + ".", failure, false));
            }
            effects.accept(new Effect.Answer(requireNonNull(call.tasks.getFirst().result), Optional.empty(), failure));
        }
    }

    private void settle(LaneCall call, @Nullable Throwable refusal) {
        unsettled--;
        if (policy.readsItsOutputs()) {
            orders.release(call.tasks);
        }
        CompletableFuture<Optional<Object>> result = call.tasks.getFirst().result;
        if (refusal == null) {
            experience.prove();
        }
        if (result != null) {
            effects.accept(new Effect.Answer(result, call.reply(), refusal));
        } else if (refusal == null) {
            letters.handled(call.handled);
        } else {
            call.handled.forEach(task -> letters.giveUp(task, refusal, task.failures() + 1, effects));
        }
    }
}
