package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import io.millrace.api.RetryAfter;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.failure.Attempts;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.failure.Failure;
import io.millrace.engine.internal.failure.FailurePolicy;
import io.millrace.engine.internal.failure.FailurePolicy.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Carries out what the {@link FailurePolicy} decides for a lane's failed and rejected events. */
final class Retries {
    private final FunctionPolicy policy;
    private final Experience experience;
    private final Orders orders;
    private final Trials trials;
    private final Letters letters;
    private final RandomGenerator random;
    private final Consumer<Effect> effects;

    /** Those that wait for a retry. */
    private final Set<Task> failing = new LinkedHashSet<>();

    private int batchLimit;

    Retries(
            FunctionPolicy policy,
            Experience experience,
            Orders orders,
            Trials trials,
            Letters letters,
            RandomGenerator random,
            Consumer<Effect> effects) {
        this.policy = policy;
        this.experience = experience;
        this.orders = orders;
        this.trials = trials;
        this.letters = letters;
        this.random = random;
        this.effects = effects;
        this.batchLimit = policy.batching().maxSize();
    }

    /** Halved by each failure and doubled by each success, until bad events stand alone. */
    int batchLimit() {
        return batchLimit;
    }

    /** Some of a call's events have succeeded. It makes dead letters of those that the call rejected, and returns the rest. */
    List<Task> succeeded(LaneCall call, long now) {
        batchLimit = Math.min(2 * batchLimit, policy.batching().maxSize());
        experience.succeeded(call.startedAt());
        Task first = call.tasks.getFirst();
        if (first.attempts != null) {
            failing.remove(first);
            experience.yielded(first.attempts, trials.holds(first), now);
        }
        if (trials.holds(first)) {
            trials.recovered(first);
        } else if (first.order.hasSetAside()) {
            trials.confirmed(first.order);
        }
        for (int i = 0; policy.ordering() == Ordering.KEY && i < call.size(); i++) {
            call.tasks.get(i).order.followsABadEvent = false;
        }
        if (call.rejections().isEmpty()) {
            return call.tasks;
        }
        List<Task> handled = new ArrayList<>();
        for (Task task : call.tasks) {
            Throwable reason = call.rejections().get(task);
            if (reason == null) {
                handled.add(task);
            } else {
                letters.giveUp(task, Failure.rejected(reason).error(), task.failures() + 1, effects);
            }
        }
        return handled;
    }

    /** A call is done that ran none of the function's code, and so decides nothing about those that are set aside. */
    void ranNothing(Task task, long now) {
        failing.remove(task);
        if (trials.holds(task)) {
            trials.remove(task);
        }
        if (task.order.hasSetAside()) {
            trials.plan(task.order, task.order.turn == Order.Turn.LATER, now);
        } else {
            orders.release(task.order);
        }
    }

    void allRejected(LaneCall call, long now) {
        for (Task task : call.tasks) {
            Failure failure = Failure.rejected(requireNonNull(call.rejections().get(task)));
            if (call.size() == 1) {
                judge(call, failure, now);
                return;
            }
            task.attempts = Attempts.after(null, failure, false, now);
            if (experience.proven()) {
                letters.giveUp(task, failure.error(), 1, effects);
            } else {
                trials.add(task, now - call.startedAt(), now);
            }
        }
        call.tasks.stream().map(task -> task.order).distinct().forEach(order -> goOn(order, now));
    }

    void threw(LaneCall call, Throwable error, long now) {
        Optional<RetryAfter> asked = Failures.chain(error)
                .filter(RetryAfter.class::isInstance)
                .map(RetryAfter.class::cast)
                .findFirst();
        if (asked.isPresent() || error instanceof NotStarted) {
            asked.ifPresent(request -> effects.accept(new Effect.HoldBack(request.delay())));
            putBack(call);
            return;
        }
        Failure failure = Failure.thrown(error, policy.retry());
        batchLimit = Math.max(1, call.size() / 2);
        if (call.size() == 1) {
            judge(call, failure, now);
        } else {
            experience.failed(failure, now);
            effects.accept(new Effect.Warn(
                    "A batch of %d from event %d failed, and is tried again in halves."
                            .formatted(call.size(), call.events().getFirst().sequenceNumber()),
                    error,
                    false));
            putBack(call);
        }
    }

    /** Lets the orders go on whose rest is over. */
    void timePassed(long now) {
        trials.show(now);
        for (Order order = orders.rested(now); order != null; order = orders.rested(now)) {
            goOn(order, now);
        }
    }

    /** An event has come for an order that may have had none to try. */
    void eventAdded(Order order, long now) {
        if (order.state == Order.State.RESTING
                && order.hasSetAside()
                && requireNonNull(order.first()).attempts == null) {
            orders.rest(order, now);
        }
    }

    Optional<Problem> problem() {
        return trials.problem()
                .or(() -> failing.stream()
                        .min(Comparator.comparingLong(task -> task.sequenceNumber))
                        .map(task -> problem(
                                task,
                                requireNonNull(task.attempts).last().kind() == Failure.Kind.WAIT
                                        ? " The retry settings say to wait; 'millrace skip' gives up on the event."
                                        : "")));
    }

    static Problem problem(Task task, String explanation) {
        Throwable error = requireNonNull(task.attempts).last().error();
        Optional<Throwable> blocked =
                Failures.chain(error).filter(Blocked.class::isInstance).findFirst();
        if (blocked.isPresent()) {
            return new Problem(
                    task.event().subject() + " waits. " + Failures.message(blocked.get()),
                    blocked.get().getCause() == null ? "" : Failures.describe(error));
        }
        return new Problem(
                "%s failed on attempt %d, with %s.%s"
                        .formatted(task.event().subject(), task.failures(), Failures.kind(error), explanation),
                Failures.describe(error));
    }

    private void judge(LaneCall call, Failure failure, long now) {
        Task task = call.tasks.getFirst();
        Attempts before = task.attempts;
        boolean witnessed =
                before == null ? experience.allWasWell() : call.lastSuccessBefore - before.lastFailedAt() > 0;
        Attempts attempts = Attempts.after(before, failure, witnessed, now);
        boolean wasSetAside = trials.holds(task);
        Verdict verdict = FailurePolicy.judge(
                policy.retry(),
                attempts,
                experience.failed(failure, wasSetAside || trials.isOneOfMany(task, failure), now));
        task.attempts = attempts;
        failing.remove(task);
        if (verdict instanceof FailurePolicy.Retry retry && !wasSetAside) {
            retry(task, attempts, retry.waitNumber(), now);
            return;
        }
        if (!wasSetAside) {
            experience.exhausted(attempts, now);
        }
        if (verdict instanceof FailurePolicy.DeadLetter) {
            if (wasSetAside) {
                trials.remove(task);
            }
            letters.giveUp(task, failure.error(), attempts.failures(), effects);
            goOn(task.order, now);
        } else {
            trials.setAside(task, now - call.startedAt(), now);
            trials.problem()
                    .ifPresent(problem -> effects.accept(new Effect.Warn(problem.summary(), failure.error(), false)));
        }
    }

    private void retry(Task task, Attempts attempts, int waitNumber, long now) {
        failing.add(task);
        effects.accept(new Effect.Warn(
                "%s failed on attempt %d.".formatted(task.event().subject(), task.failures()),
                attempts.last().error(),
                false));
        orders.putBack(List.of(task));
        if (waitNumber == 0) {
            goOn(task.order, now);
        } else {
            task.attempts = attempts.waited();
            orders.rest(
                    task.order,
                    now + policy.retry().backoff().after(waitNumber, random).toNanos());
        }
    }

    private void putBack(LaneCall call) {
        Task first = call.tasks.getFirst();
        first.order.turn = Order.Turn.OLDEST;
        if (!trials.holds(first)) {
            orders.putBack(call.tasks);
        }
        orders.release(call.tasks);
    }

    private void goOn(Order order, long now) {
        if (order.hasSetAside()) {
            trials.plan(order, false, now);
        } else {
            orders.release(order);
        }
    }
}
