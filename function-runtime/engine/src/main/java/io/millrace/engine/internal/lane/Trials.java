package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.call.RetryPolicy.Chosen;
import io.millrace.engine.internal.failure.Attempts;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.failure.Failure;
import io.millrace.engine.internal.failure.TrialPace;
import io.millrace.engine.internal.memory.LaneBytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.function.Consumer;

/**
 * The events that a lane has set aside, because they failed and nothing shows yet whose fault that is.
 *
 * <p>A trial calls the two oldest of an order's events that are set aside, and then the next later one, until one succeeds. Those before
 * that one are then dead letters, and those after it run in order. So if an outage has ended, the oldest succeeds and nothing is lost.
 */
@SuppressWarnings("ReferenceEquality")
final class Trials implements LaneBytes.SetAside {
    /** Enough to show what is wrong. A bad deploy should not fill the store with letters that must all be removed again. */
    private static final int MAX_SHOWN = 25;

    /** Most trials are decided sooner, and then need no letter but the final one. */
    private static final long SHOWN_AFTER = Duration.ofMillis(500).toNanos();

    /** After so many in a row with one error, a later event gets one call in place of all its attempts. */
    private static final int MANY = 4;

    private static final long LEAST_WAIT = Duration.ofMillis(20).toNanos();
    private static final long LOOK_AGAIN = Duration.ofSeconds(1).toNanos();

    private static final long CROWDED_PATIENCE = Duration.ofMinutes(2).toNanos();

    /** What trials need to know of their lane. */
    interface Window {
        /** The last sequence number that may be called. */
        long horizon();

        /** If nothing more can be read or called until an older event is decided, how many finished ones wait for that. Otherwise 0. */
        int heldBack();

        /** Whether the partition's newest event is finished. In an outage it would be failing too. */
        boolean newestIsFinished();
    }

    private final RetryPolicy settings;
    private final Experience experience;
    private final Orders orders;
    private final Letters letters;
    private final Window window;
    private final Consumer<Effect> effects;
    private final SequencedSet<Task> all = new LinkedHashSet<>();
    private long bytes;
    private TrialPace pace;
    private OptionalLong showAt = OptionalLong.empty();

    Trials(
            RetryPolicy settings,
            Experience experience,
            Orders orders,
            Letters letters,
            Window window,
            Consumer<Effect> effects,
            long now) {
        this.effects = effects;
        this.settings = settings;
        this.experience = experience;
        this.orders = orders;
        this.letters = letters;
        this.window = window;
        this.pace = TrialPace.start(now);
    }

    int count() {
        return all.size();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public boolean needALaterEvent() {
        return !all.isEmpty() && orders.waiting() == 0;
    }

    boolean holds(Task task) {
        return task.order.hasSetAside() && all.contains(task);
    }

    /** Those of a task's order that would become dead letters if it succeeded. */
    List<Incoming> before(Task task) {
        return task.order.hasSetAside()
                ? task.order.setAside().stream()
                        .takeWhile(earlier -> earlier != task)
                        .map(Task::event)
                        .toList()
                : List.of();
    }

    boolean isOneOfMany(Task task, Failure failure) {
        return task.order.hasSetAside()
                && task.order.setAside().size() >= MANY
                && attemptsOf(task.order.setAside().getFirst())
                        .last()
                        .signature()
                        .equals(failure.signature());
    }

    /** The event has used up its attempts, or if it is set aside already, has failed once more. Its order is blocked. */
    void setAside(Task task, long spent, long now) {
        Order order = task.order;
        if (!holds(task)) {
            add(task, spent, now);
        }
        if (order.setAside().getFirst() == task && order.setAside().size() > 1 && !isCertain(task)) {
            order.turn = Order.Turn.SECOND_OLDEST;
            orders.release(order);
        } else {
            plan(order, order.setAside().getFirst() == task || order.turn == Order.Turn.SECOND_OLDEST, now);
        }
    }

    /** Sets an event of a batch aside, whose order is planned afterwards. */
    void add(Task task, long spent, long now) {
        if (all.isEmpty() || experience.succeededAt() - pace.since() > 0) {
            pace = TrialPace.start(now);
        }
        pace = pace.next(
                attemptsOf(task).last().kind(), spent, experience.longestBadRun(), experience.countLanes(0), now);
        task.order.setAside().addLast(task);
        all.add(task);
        bytes += task.cost();
        if (showAt.isEmpty() && all.size() <= MAX_SHOWN) {
            showAt = OptionalLong.of(now + SHOWN_AFTER);
        }
    }

    /** One that was set aside has succeeded, so those after it go back to wait, as if they had never been called. */
    void recovered(Task succeeded) {
        List<Task> tasks = takeAll(succeeded.order);
        tasks.subList(0, tasks.indexOf(succeeded)).forEach(this::giveUp);
        List<Task> rest = tasks.subList(tasks.indexOf(succeeded) + 1, tasks.size());
        rest.forEach(task -> task.attempts = null);
        orders.putBack(rest);
    }

    /** A later event has succeeded, so those before it can no longer run in order. */
    void confirmed(Order order) {
        List<Task> bad = takeAll(order);
        experience.badRun(attemptsOf(bad.getFirst()).last().kind().isCertain() ? 0 : bad.size());
        bad.forEach(this::giveUp);
    }

    /** Whether each has a letter, and no event waits behind them. */
    boolean areAllShown() {
        return orders.waiting() == 0
                && all.size() <= MAX_SHOWN
                && all.stream().allMatch(task -> task.letter == Task.Letter.STORED);
    }

    /** An outage may have ended since a trial began, and then its oldest event must be the first to find that out. */
    void restartIfOutdated(Order order) {
        if (order.turn != Order.Turn.OLDEST
                && !isCertain(order.setAside().getFirst())
                && experience.succeededAt()
                                - attemptsOf(order.setAside().getFirst()).lastFailedAt()
                        > 0) {
            order.turn = Order.Turn.OLDEST;
        }
    }

    /** For the orders that have no later event left to try. */
    void giveUpOnResting(long now) {
        for (Order order : all.stream().map(task -> task.order).distinct().toList()) {
            if (order.state == Order.State.RESTING && order.first() == null) {
                takeAll(order).forEach(this::giveUp);
                orders.rest(order, now);
            }
        }
    }

    /** One that was set aside has been decided by itself. */
    void remove(Task task) {
        task.order.setAside().remove(task);
        task.order.turn = Order.Turn.OLDEST;
        forget(task);
    }

    /**
     * Says what a blocked order with events set aside does next: a trial, a retry of the oldest, or a rest.
     *
     * @param oldestJustFailed whether a trial has got as far as its later event
     */
    void plan(Order order, boolean oldestJustFailed, long now) {
        Deque<Task> setAside = order.setAside();
        while (!setAside.isEmpty()
                && experience.proven()
                && (isCertain(setAside.getFirst()) || hasNoWitnessToWaitFor(setAside.getFirst(), now))) {
            Task bad = setAside.removeFirst();
            forget(bad);
            giveUp(bad);
        }
        order.turn = Order.Turn.OLDEST;
        if (setAside.isEmpty()) {
            orders.release(order);
            return;
        }
        Task oldest = setAside.getFirst();
        Task later = order.first();
        boolean hasLater = later != null && later.sequenceNumber <= window.horizon();
        long retryAt = retryAt(attemptsOf(oldest), now);
        if (hasLater && pace.nextAt() - now <= 0) {
            order.turn = oldestJustFailed || isCertain(oldest) ? Order.Turn.LATER : Order.Turn.OLDEST;
            orders.release(order);
        } else if (retryAt - now <= 0) {
            orders.release(order);
        } else {
            orders.rest(order, hasLater && pace.nextAt() - retryAt < 0 ? pace.nextAt() : retryAt);
        }
    }

    /** When {@link #show} has something to do. */
    OptionalLong showAt() {
        return showAt;
    }

    /** Writes letters for the oldest that are still set aside, so that an operator can see them. */
    void show(long now) {
        if (showAt.isPresent() && showAt.getAsLong() - now <= 0) {
            showAt = OptionalLong.empty();
            all.stream()
                    .limit(MAX_SHOWN)
                    .filter(task -> task.letter == Task.Letter.NONE)
                    .forEach(task ->
                            letters.storeOnTrial(task, attemptsOf(task).last().error()));
        }
    }

    Optional<Problem> problem() {
        // A few rejected events that hold nothing up need no more attention than any dead letter.
        if (all.isEmpty() || (areAllShown() && all.stream().allMatch(Trials::isCertain))) {
            return Optional.empty();
        }
        Task oldest = all.getFirst();
        Attempts attempts = attemptsOf(oldest);
        String which = all.size() == 1 ? "it is" : "it and %d more are".formatted(all.size() - 1);
        String why = attempts.last().kind().isCertain()
                ? "This build has handled no event yet, so %s set aside as for a bad deploy. Roll back if it is one."
                : "No other call succeeds either, so %s set aside as for an outage. Work goes on by itself when a call succeeds.";
        return Optional.of(Retries.problem(oldest, " " + why.formatted(which)));
    }

    /** The oldest is tried again ever less often. One that can only fail again, or that the user has limited, is just looked at. */
    private long retryAt(Attempts oldest, long now) {
        boolean witnessed = experience.succeededAt() - oldest.lastFailedAt() > 0;
        if (oldest.last().kind().isCertain()
                || (all.size() == 1 && !witnessed && settings.chosen().contains(Chosen.ATTEMPTS))) {
            return now + LOOK_AGAIN;
        }
        long longest = Math.max(LEAST_WAIT, settings.backoff().longest().toNanos());
        return oldest.lastFailedAt()
                + (witnessed ? 0 : Math.clamp(oldest.lastFailedAt() - oldest.firstFailedAt(), LEAST_WAIT, longest));
    }

    /**
     * When keys run side by side, the good events after a bad one may all be done before its attempts are: because no more have come, or
     * because they fill the lane. Then what has been seen must do.
     */
    private boolean hasNoWitnessToWaitFor(Task oldest, long now) {
        if (experience.succeededAt() - attemptsOf(oldest).lastFailedAt() > 0) {
            // An outage may just have ended, which its next try will show.
            return false;
        }
        long firstFailedAt = attemptsOf(oldest).firstFailedAt();
        boolean alone = oldest.order.first() == null && oldest.order.setAside().size() == 1;
        if (window.heldBack() == 0) {
            // Timers go on failing through an outage in which no event comes.
            return alone
                    && oldest.isNumbered()
                    && window.newestIsFinished()
                    && attemptsOf(oldest).last().kind() != Failure.Kind.UNREACHABLE;
        }
        boolean amongFew = oldest.order.first() == null && window.heldBack() >= all.size();
        return experience.succeededAt() - firstFailedAt > 0
                || oldest.order.followsABadEvent
                || (amongFew && now - firstFailedAt > CROWDED_PATIENCE);
    }

    private List<Task> takeAll(Order order) {
        List<Task> tasks = new ArrayList<>(order.setAside());
        order.setAside().clear();
        order.turn = Order.Turn.OLDEST;
        tasks.forEach(this::forget);
        return tasks;
    }

    private void forget(Task task) {
        all.remove(task);
        bytes -= task.cost();
    }

    private void giveUp(Task task) {
        letters.giveUp(task, attemptsOf(task).last().error(), task.failures(), effects);
    }

    private static boolean isCertain(Task task) {
        return attemptsOf(task).last().kind().isCertain();
    }

    private static Attempts attemptsOf(Task task) {
        return requireNonNull(task.attempts);
    }
}
