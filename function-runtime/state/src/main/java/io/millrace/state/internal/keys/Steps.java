package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.KeyCall;
import io.millrace.engine.internal.call.Undecodable;
import io.millrace.state.internal.model.Admission;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.model.Due;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Pane;
import io.millrace.state.internal.model.Schedule;
import io.millrace.state.internal.model.Waiting;
import io.millrace.state.internal.time.Spans;
import io.millrace.state.internal.values.StateType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/** Turns each of a lane's calls into one step of its key, and calls the function if the step has a method. */
public final class Steps implements Handler {
    /** How far ahead of its enqueued time an event may be dated. */
    public static final Duration MAX_SKEW = Duration.ofMinutes(5);

    private static final CompletionStage<Boolean> DONE = completedFuture(true);

    /** Why an event is a dead letter without having reached the function. */
    static final class BadEvent extends IOException {
        BadEvent(String why) {
            super(why);
        }
    }

    private final Keys keys;
    private final Definition function;
    private final Schedule schedule;
    private final Placement placement;
    private final Handler methods;

    /** {@code methods} finds a {@link Change} attached to each call. */
    public Steps(Keys keys, Placement placement, Handler methods) {
        this.keys = keys;
        this.function = keys.function;
        this.schedule = keys.schedule;
        this.placement = placement;
        this.methods = methods;
    }

    @Override
    public CompletionStage<?> handle(Call plain) throws Exception {
        KeyCall call = (KeyCall) plain;
        Arrival event = (Arrival) call.events().getFirst();
        String key = call.key();
        if (key == null) {
            return reject(
                    call,
                    new BadEvent(
                            "The event has no key, so there is no state for it. Send it with a partition key, or say where its key is with the trigger's 'key'."));
        }
        Slot slot = keys.slot(key);
        KeyState stored = keys.read(slot);
        if (event instanceof Step || event.source() instanceof Firing || stored != null) {
            return step(call, event, slot, requireNonNullElseGet(stored, keys::newKey));
        }
        if (!StateType.isStorableKey(key)) {
            return reject(
                    call,
                    new BadEvent("The event's key is over %d characters long, or is not valid Unicode."
                            .formatted(StateType.MAX_KEY_LENGTH)));
        }
        CompletableFuture<Optional<String>> checked = placement.check(key, event);
        return checked.state() == Future.State.SUCCESS && checked.resultNow().isEmpty()
                ? step(call, event, slot, keys.newKey())
                : checked.thenCompose(misplaced -> firstOfKey(call, event, slot, misplaced));
    }

    private CompletionStage<?> firstOfKey(KeyCall call, Arrival event, Slot slot, Optional<String> misplaced) {
        if (misplaced.isPresent() && function.isJoin()) {
            // Going on without it would give wrong joins.
            throw new Blocked(misplaced.get(), null);
        }
        try {
            return misplaced.isPresent()
                    ? reject(call, new BadEvent(misplaced.get()))
                    : step(call, event, slot, keys.newKey());
        } catch (Exception failure) {
            return failedFuture(failure);
        }
    }

    private CompletionStage<?> step(KeyCall call, Arrival event, Slot slot, KeyState stored) throws Exception {
        KeyState state = without(call.setAsideBefore(), stored);
        if (!(event instanceof Step) && event.source() instanceof Firing letter) {
            return run(call, FiringLetters.redrive(keys, slot, state, letter, event.hubTime()));
        }
        long arriving = event instanceof Step step ? step.arriving : Long.MIN_VALUE;
        if (!(event instanceof Step)) {
            try {
                readTime(event);
            } catch (IOException unusable) {
                return reject(call, unusable);
            }
            arriving = event.hubTime() <= event.now() && state.clock != null
                    ? Math.min(event.time, event.hubTime())
                    : arriving;
        }
        Due next = call.redriven() ? null : schedule.next(state, arriving, event.now());
        Due due = next != null && next.at() <= event.now() ? next : null;
        if (event instanceof Step step && step.due != null) {
            // A redrive, or the success of an earlier step, may have changed what is due since this was found.
            return due != null && due.isSameAs(step.due)
                    ? take(call, due, slot, state, stored)
                    : runNothing(call, new Change(keys, slot, stored, event.now()));
        }
        if (due != null && call.attempt() == 1) {
            call.standIn(stepFor(due, slot.key, arriving, event.now()));
            return take(call, due, slot, state, stored);
        }
        return event instanceof Step
                ? endTick(call, new Change(keys, slot, stored, event.now()), state)
                : arrive(call, event, slot, state, stored);
    }

    /** A call that runs nothing leaves those that are set aside as they are, and so must start from what is {@code stored}. */
    private CompletionStage<?> arrive(KeyCall call, Arrival event, Slot slot, KeyState state, KeyState stored)
            throws Exception {
        if (keys.memory.isFull() && keys.cache().isEmpty()) {
            throw new Blocked(keys.memory.advice(), null);
        }
        boolean heldBack = !call.redriven() && schedule.holdsBack(state, event.hubTime(), event.now());
        Change change = new Change(keys, slot, heldBack ? stored : state, event.hubTime());
        schedule.see(change.draft, event.time, event.hubTime(), event.now());
        if (heldBack) {
            schedule.holdBack(change.draft, event.source(), event.from().index(), event.time, event.hubTime());
            return runNothing(call, change);
        }
        return deliver(call, change, event.from().index(), event.time);
    }

    private CompletionStage<?> take(KeyCall call, Due due, Slot slot, KeyState state, KeyState stored)
            throws Exception {
        boolean hasMethod = !(due instanceof Due.Close) || function.closes();
        Change change = new Change(keys, slot, hasMethod ? state : stored, due.at());
        schedule.remove(change.draft, due);
        switch (due) {
            case Due.Deliver(long at, Waiting held) -> {
                return deliver(call, change, held.input(), held.time());
            }
            case Due.Fire fire -> {
                schedule.delivered(change.draft, fire.time());
                change.calls(Change.Method.TIMER, fire.timer(), fire.time(), List.of());
            }
            case Due.Close close ->
                change.calls(Change.Method.CLOSE, 0, close.pane().end(), List.of(close.pane()));
        }
        return hasMethod ? run(call, change) : runNothing(call, change);
    }

    private CompletionStage<?> deliver(KeyCall call, Change change, int input, long time) throws Exception {
        Definition.Input trigger = function.inputs().get(input);
        List<Pane> panes = trigger.windowed()
                ? Admission.enter(requireNonNull(function.windows()), schedule, change.draft, time, change.now)
                : List.of();
        boolean late =
                trigger.windowed() ? panes.isEmpty() : !call.redriven() && schedule.isOutOfOrder(change.draft, time);
        if (late && call.attempt() == 1) {
            keys.lateEvents.increment();
        }
        if (late && !trigger.takesLate()) {
            return reject(
                    call,
                    new BadEvent(
                            "The event is late: it is dated %s, and %s. Take it in an @OnLate method, or raise millrace.functions.%s.grace."
                                    .formatted(
                                            Instant.ofEpochMilli(time),
                                            trigger.windowed()
                                                    ? "no window that is still open can have it"
                                                    : "later events of its key have been joined",
                                            call.functionName())));
        }
        schedule.delivered(change.draft, time);
        change.calls(late ? Change.Method.LATE : Change.Method.TRIGGER, input, time, panes);
        return run(call, change);
    }

    private CompletionStage<?> endTick(KeyCall call, Change change, KeyState withoutSetAside) {
        change.endsTick = true;
        change.nextDue = OptionalLong.of(schedule.dueAt(withoutSetAside));
        if (schedule.cleanupAt(change.draft) <= change.now) {
            cleanUp(change);
        }
        return runNothing(call, change);
    }

    private void cleanUp(Change change) {
        change.cleaned = true;
        Scope scope = new Scope(change, null);
        for (int index = 0; index < change.draft.values.length; index++) {
            if (schedule.dropsAt(index, change.draft.values[index]) > change.now) {
                continue;
            }
            if (scope.type(index).isMap()) {
                new StoredMap(scope, index).dropExpired();
            } else {
                scope.write(index, null);
            }
        }
        if (change.draft.isIdle() && schedule.forgetsAt(change.draft) <= change.now) {
            change.forgotten = change.draft.closed;
            change.draft.closed = Spans.NONE;
        }
    }

    private void readTime(Arrival event) throws IOException {
        Definition.TimeReader reader =
                function.inputs().get(event.from().index()).time();
        if (reader == null) {
            event.time = event.hubTime();
        } else if (event.time == Long.MIN_VALUE) {
            Instant time = reader.read(event);
            if (!Scope.isInRange(time)) {
                throw new BadEvent("The event is dated %s, which no clock shows. Mend its sender.".formatted(time));
            }
            long earliestEnqueued = time.toEpochMilli() - MAX_SKEW.toMillis();
            if (earliestEnqueued > event.hubTime()
                    && earliestEnqueued > event.enqueuedTime().toEpochMilli()) {
                throw new BadEvent(
                        "The event is dated %s, over %d minutes ahead of its enqueued time, %s. Mend its sender's clock or time zone."
                                .formatted(time, MAX_SKEW.toMinutes(), event.enqueuedTime()));
            }
            event.time = time.toEpochMilli();
        }
    }

    private KeyState without(List<Incoming> setAside, KeyState stored) {
        KeyState state = setAside.isEmpty() ? stored : stored.copy();
        for (Incoming earlier : setAside) {
            if (earlier instanceof Step step && step.due != null) {
                schedule.remove(state, step.due);
            }
        }
        return state;
    }

    private Step stepFor(Due due, String key, long arriving, long now) {
        Incoming event = switch (due) {
            case Due.Deliver deliver -> deliver.event().event();
            case Due.Fire fire ->
                Firing.of(keys.partition, key, Firing.TIMER, function.timers().get(fire.timer()), 0, fire.time());
            case Due.Close close ->
                Firing.of(
                        keys.partition,
                        key,
                        Firing.WINDOW,
                        "",
                        close.pane().start(),
                        close.pane().end());
        };
        return new Step(
                event,
                keys.sources.get(
                        due instanceof Due.Deliver deliver ? deliver.event().input() : 0),
                key,
                due,
                due.at(),
                arriving,
                now);
    }

    private CompletionStage<?> run(KeyCall call, Change change) throws Exception {
        call.attach(change);
        return methods.handle(call);
    }

    private static CompletionStage<?> runNothing(KeyCall call, Change change) {
        call.attach(change);
        call.ranNothing();
        return DONE;
    }

    private static CompletionStage<?> reject(KeyCall call, IOException why) {
        call.reject(call.events().getFirst(), new Undecodable(why));
        return DONE;
    }
}
