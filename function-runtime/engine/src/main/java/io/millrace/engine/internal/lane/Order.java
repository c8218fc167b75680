package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Events that must go one after another: a partition's, a key's, or a single one. */
final class Order {
    enum State {
        /** It has no task that waits. */
        IDLE,
        READY,
        /** A call has some of its tasks. */
        CALLED,
        /** It waits for a retry, or for its next trial. */
        RESTING
    }

    /** The calls of a trial, each of which follows a failure of the one before. */
    enum Turn {
        OLDEST,
        /** The oldest may be a bad event that an outage caught in its retries. */
        SECOND_OLDEST,
        LATER
    }

    /** Null unless it is a key's. */
    final @Nullable String key;

    State state = State.IDLE;

    /** Among those that are ready, the least goes first. */
    long rank;

    /** While it is resting, and while an unnumbered task interrupts its rest. */
    long restsUntil;

    boolean mustRest;

    /** While it has events set aside: which is to be called next. */
    Turn turn = Turn.OLDEST;

    /** Whether its latest event to be decided became a dead letter. */
    boolean followsABadEvent;

    private @Nullable Task first;
    private @Nullable Task last;
    private @Nullable Deque<Task> setAside;

    Order(@Nullable String key) {
        this.key = key;
    }

    /** The first task that waits, not counting those that are set aside. */
    @Nullable
    Task first() {
        return first;
    }

    boolean hasSetAside() {
        return setAside != null && !setAside.isEmpty();
    }

    /** Oldest first. */
    Deque<Task> setAside() {
        if (setAside == null) {
            setAside = new ArrayDeque<>(1);
        }
        return setAside;
    }

    /** The task that its next call starts with. */
    @Nullable
    Task due() {
        if (!hasSetAside() || (first != null && (turn == Turn.LATER || first.result != null))) {
            return first;
        }
        return turn == Turn.SECOND_OLDEST ? secondSetAside() : setAside().getFirst();
    }

    @Nullable
    Task secondSetAside() {
        return setAside().stream().skip(1).findFirst().orElse(null);
    }

    void addLast(Task task) {
        if (last == null) {
            first = task;
        } else {
            last.next = task;
        }
        last = task;
    }

    void addFirst(Task task) {
        task.next = first;
        first = task;
        if (last == null) {
            last = task;
        }
    }

    Task removeFirst() {
        Task task = requireNonNull(first);
        first = task.next;
        task.next = null;
        if (first == null) {
            last = null;
        }
        return task;
    }
}
