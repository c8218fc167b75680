package io.millrace.timer.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.api.Occurrence;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.call.PlainEvent;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.records.TimerState;
import io.millrace.host.internal.trigger.Requests;
import io.millrace.spi.Binding;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One timer on this host. It takes one step at a time: look at the record, and perhaps claim an occurrence, run it, and record its end. */
final class TimerSource implements Requests {
    private static final Duration MOMENT = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final FunctionPolicy function;
    private final Schedule schedule;
    private final BooleanSupplier byHand;
    private volatile @Nullable Running running;

    /** While {@code byHand}, only {@link #fire} calls the function. */
    TimerSource(FunctionPolicy function, Schedule schedule, BooleanSupplier byHand) {
        this.function = function;
        this.schedule = schedule;
        this.byHand = byHand;
    }

    @Override
    public Group group() {
        return new Group(TimerState.KIND, function.name(), function.name());
    }

    @Override
    public Optional<Binding> description() {
        return Optional.of(new Binding(TimerState.KIND, Map.of("value", schedule.toString())));
    }

    @Override
    public boolean isExclusive() {
        return true;
    }

    @Override
    public void start(Caller caller) {
        Running started = new Running(caller);
        running = started;
        if (!byHand.getAsBoolean()) {
            started.steps.soon();
        }
    }

    @Override
    public CompletableFuture<?> stop() {
        return requireNonNull(running).stop();
    }

    @Override
    public String toString() {
        return "the schedule " + schedule;
    }

    /** For a test. */
    CompletableFuture<?> fire() {
        Caller caller = requireNonNull(running).caller;
        return caller.call(event(new Occurrence(caller.environment().loop().now(), false), null));
    }

    private Incoming event(Occurrence occurrence, @Nullable Long last) {
        Map<String, @Nullable Object> facts = new HashMap<>();
        facts.put(TimerBindings.PAST_DUE, occurrence.pastDue());
        facts.put(TimerBindings.LAST, last == null ? null : Instant.ofEpochMilli(last));
        return PlainEvent.of(function.name() + "@" + occurrence.time(), new byte[0], occurrence.time(), facts);
    }

    /** From one start to its stop. It belongs to the loop. */
    private final class Running {
        private final Caller caller;
        private final Environment env;
        private final Pacer steps;
        private final Fault storing;
        private final Fault failing;
        private final CompletableFuture<Void> stopping = new CompletableFuture<>();
        private CompletableFuture<?> step = completedFuture(true);
        private boolean firstLook = true;
        private String claimedAs = "";
        private long failedOccurrence;

        Running(Caller caller) {
            this.caller = caller;
            this.env = caller.environment();
            this.steps = new Pacer(env.loop(), this::step);
            this.storing = env.faults().about(function.name());
            this.failing = env.faults().about(function.name());
        }

        CompletableFuture<?> stop() {
            steps.stop();
            stopping.complete(null);
            return step;
        }

        private CompletableFuture<Duration> step() {
            String me = caller.leasedAs();
            CompletableFuture<Duration> untilNext = me.isEmpty()
                    ? completedFuture(MOMENT)
                    : look(me).handle((wait, failure) -> {
                        if (failure != null) {
                            storing.raise(failure);
                            return RETRY;
                        }
                        storing.clear();
                        return wait;
                    });
            step = untilNext;
            return untilNext;
        }

        private CompletableFuture<Duration> look(String me) {
            return env.io().call(() -> caller.app().timer(function.name())).thenCompose(stored -> {
                Optional<TimerState> state = stored.map(Stored::value);
                Optional<String> holder = state.map(TimerState::holder);
                // Later occurrences may all go to other hosts.
                state.map(TimerState::last)
                        .filter(last -> last > failedOccurrence)
                        .ifPresent(last -> failing.clear());
                return env.io()
                        .call(() -> new TimerPlan.Seen(
                                state, holder.isPresent() && caller.app().isMember(holder.get())))
                        .thenCompose(seen -> take(
                                TimerPlan.next(
                                        schedule,
                                        seen,
                                        me,
                                        firstLook,
                                        env.loop().now()),
                                stored.map(Stored::version).orElse(null)));
            });
        }

        private CompletableFuture<Duration> take(TimerPlan.Step next, @Nullable String version) {
            return switch (next) {
                case TimerPlan.Wait wait -> {
                    firstLook = false;
                    yield completedFuture(wait.time());
                }
                case TimerPlan.Write write -> write(write.state(), version).thenApply(written -> Duration.ZERO);
                case TimerPlan.Run run ->
                    write(run.claim(), version)
                            .thenCompose(claimed -> claimed.isEmpty() ? completedFuture(true) : run(run, claimed.get()))
                            .thenApply(done -> Duration.ZERO);
            };
        }

        /** An occurrence that is cut short stays due, for whichever host comes next. */
        private CompletableFuture<Boolean> run(TimerPlan.Run run, String version) {
            firstLook = false;
            claimedAs = requireNonNull(run.claim().holder());
            return call(event(run.occurrence(), run.claim().last()), 1, 1)
                    .thenCompose(ended -> whenIdle().thenApply(idle -> ended))
                    .thenCompose(ended -> {
                        TimerState state = ended
                                ? TimerPlan.after(
                                        schedule, run.occurrence(), env.loop().now())
                                : run.claim().heldBy(null);
                        CompletableFuture<Boolean> recorded = new CompletableFuture<>();
                        storing.retry(() -> write(state, version), written -> recorded.complete(true));
                        return recorded;
                    });
        }

        /** Gives false if the occurrence was cut short. */
        private CompletableFuture<Boolean> call(Incoming event, int attempt, int tries) {
            // While it waited to try again, this host may have been taken for dead, and its claim with it.
            if (stopping.isDone() || !caller.leasedAs().equals(claimedAs)) {
                return completedFuture(false);
            }
            return caller.call(Forwarded.atAttempt(event, attempt))
                    .thenApply(reply -> {
                        failing.clear();
                        return true;
                    })
                    .exceptionallyCompose(wrapped -> retry(event, attempt, tries, Failures.unwrap(wrapped)));
        }

        private CompletableFuture<Boolean> retry(Incoming event, int attempt, int tries, Throwable failure) {
            if (failure instanceof NotStarted) {
                return completedFuture(false);
            }
            failedOccurrence = event.enqueuedTime().toEpochMilli();
            failing.raise(
                    Problem.of(failure).after("The occurrence of " + event.enqueuedTime() + " has not succeeded."));
            Optional<Duration> free = function.retry().freeWaitAfter(failure, tries, env.random());
            if (free.isEmpty() && function.retry().givesUp(failure, attempt)) {
                return completedFuture(true);
            }
            Duration wait = free.orElseGet(() -> function.retry().backoff().after(attempt, env.random()));
            return CompletableFuture.anyOf(env.loop().after(wait), stopping)
                    .thenCompose(unused -> call(event, free.isPresent() ? attempt : attempt + 1, tries + 1));
        }

        /** The claim is kept for as long as an interrupted call goes on. */
        private CompletableFuture<Boolean> whenIdle() {
            return caller.isIdle()
                    ? completedFuture(true)
                    : env.loop().after(MOMENT).thenCompose(unused -> whenIdle());
        }

        private CompletableFuture<Optional<String>> write(TimerState state, @Nullable String version) {
            return env.io().call(() -> caller.app().putTimer(function.name(), state, version));
        }
    }
}
