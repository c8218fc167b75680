package io.millrace.engine.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.FailureJudge.Retry;
import io.millrace.engine.internal.FailureJudge.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Carries out what becomes of one lane's failed and rejected events: a smaller batch, a retry, or a dead letter. */
final class Setbacks {
    /** Few enough that the store can take them all within a drain. */
    private static final int MAX_UNSTORED_DEAD_LETTERS = 32;

    private final PartitionLane lane;
    private final Dispatcher dispatcher;
    private final Strands strands;
    private final Lane.Owner owner;
    private final LaneFaults faults;
    private int batchLimit;
    private int unstoredDeadLetters;

    Setbacks(PartitionLane lane, Dispatcher dispatcher, Strands strands, Lane.Owner owner, LaneFaults faults) {
        this.lane = lane;
        this.dispatcher = dispatcher;
        this.strands = strands;
        this.owner = owner;
        this.faults = faults;
        this.batchLimit = dispatcher.policy.batching().maxSize();
    }

    /** Halved by each failure and doubled by each success, until bad events stand alone. */
    int batchLimit() {
        return batchLimit;
    }

    boolean deadLettersBackedUp() {
        return unstoredDeadLetters >= MAX_UNSTORED_DEAD_LETTERS;
    }

    Optional<String> oldest() {
        return faults.oldest();
    }

    /** Makes dead letters of what the call rejected, and returns the rest. */
    List<Slot> succeeded(Call call) {
        batchLimit = Math.min(2 * batchLimit, dispatcher.policy.batching().maxSize());
        faults.clear(call.slots.getFirst());
        if (call.rejections().isEmpty()) {
            return call.slots;
        }
        List<Slot> handled = new ArrayList<>();
        for (Slot slot : call.slots) {
            Throwable cause = call.rejections().get(slot.sequenceNumber);
            if (cause == null) {
                handled.add(slot);
            } else {
                deadLetter(slot, cause);
            }
        }
        return handled;
    }

    void allRejected(Call call, long now) {
        Function<Slot, Throwable> causeOf =
                slot -> requireNonNull(call.rejections().get(slot.sequenceNumber));
        List<Slot> slots = call.slots;
        int allowed = 0;
        while (allowed < slots.size() && dispatcher.judge.allowRejection()) {
            Slot slot = slots.get(allowed++);
            deadLetter(slot, causeOf.apply(slot));
        }
        List<Slot> rest = slots.subList(allowed, slots.size());
        batchLimit = rest.isEmpty() ? batchLimit : 1;
        if (slots.size() == 1 && allowed == 0) {
            judge(slots.getFirst(), causeOf.apply(slots.getFirst()), true, now);
        } else {
            strands.putBack(rest);
            strands.release(slots);
        }
    }

    void failed(List<Slot> slots, Throwable failure, long now) {
        batchLimit = Math.max(1, slots.size() / 2);
        if (slots.size() == 1) {
            judge(slots.getFirst(), failure, false, now);
        } else {
            faults.batchFailed(slots, failure);
            strands.putBack(slots);
            strands.release(slots);
        }
    }

    void deadLetter(Slot slot, Throwable cause) {
        unstoredDeadLetters++;
        faults.gaveUp(slot, cause);
        Incoming event = slot.event();
        int failures = slot.failures() + 1;
        lane.await(() -> owner.deadLetter(event, cause, failures).thenApply(stored -> slot), stored -> {
            unstoredDeadLetters--;
            lane.finish(List.of(stored));
        });
    }

    private void judge(Slot slot, Throwable failure, boolean rejected, long now) {
        Verdict verdict = dispatcher.judge.failed(slot.history, failure, rejected, now);
        if (verdict instanceof Retry retry) {
            retryLater(slot, failure, retry);
        } else if (verdict instanceof FailureJudge.DeadLetterIfAllowed conditional) {
            lane.await(owner::claimOutageAllowance, allowed -> {
                if (allowed) {
                    giveUp(slot, failure);
                } else {
                    retryLater(slot, failure, conditional.otherwise());
                }
            });
        } else {
            giveUp(slot, failure);
        }
    }

    private void retryLater(Slot slot, Throwable failure, Retry retry) {
        slot.history = retry.history();
        // An event that was only waiting when its partition moved is the next owner's to report.
        if (!lane.stopping() || !dispatcher.policy.retry().waitsOn(failure)) {
            faults.retrying(slot, failure, retry.reason());
        }
        strands.putBack(List.of(slot));
        lane.later(
                dispatcher.policy.retry().backoff().after(slot.failures(), dispatcher.random),
                () -> strands.release(List.of(slot)));
    }

    private void giveUp(Slot slot, Throwable failure) {
        deadLetter(slot, failure);
        strands.release(List.of(slot));
    }
}
