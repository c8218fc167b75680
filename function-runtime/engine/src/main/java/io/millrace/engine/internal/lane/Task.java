package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.Position;
import io.millrace.engine.internal.failure.Attempts;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An event's place in a lane, from its arrival until the finished prefix passes it. */
public final class Task {
    /** What a task costs besides its event's bytes, so that tiny events cannot outgrow the budget. */
    static final int OVERHEAD = 160;

    /** The number of a task that has no place in the partition: a redriven letter, a message, a request, or a key's step. */
    static final long UNNUMBERED = -1;

    enum Letter {
        NONE,
        WRITING,
        STORED
    }

    enum Fate {
        OPEN,
        HANDLED,
        DEAD,
        FINISHED
    }

    final long sequenceNumber;
    final int bytes;
    final Order order;
    final long arrivedAt;

    /** For a task that is tried once. It gets the call's reply. */
    final @Nullable CompletableFuture<Optional<Object>> result;

    /** The next that waits in its order. */
    @Nullable
    Task next;

    @Nullable
    Attempts attempts;

    Letter letter = Letter.NONE;
    Fate fate = Fate.OPEN;

    private @Nullable Incoming event;
    private @Nullable Position position;

    private Task(
            Incoming event,
            long number,
            Order order,
            long arrivedAt,
            @Nullable CompletableFuture<Optional<Object>> result) {
        this.event = event;
        this.sequenceNumber = number;
        this.bytes = event.size();
        this.order = order;
        this.arrivedAt = arrivedAt;
        this.result = result;
    }

    static Task numbered(Incoming event, Order order, long now) {
        return new Task(event, event.laneNumber(), order, now, null);
    }

    static Task once(Incoming event, Order order, long now, CompletableFuture<Optional<Object>> result) {
        return new Task(event, UNNUMBERED, order, now, result);
    }

    /** A tick or a timer, which is retried as an event is. */
    static Task step(Incoming step, Order order, long now) {
        return new Task(step, UNNUMBERED, order, now, null);
    }

    boolean isNumbered() {
        return sequenceNumber != UNNUMBERED;
    }

    Incoming event() {
        return requireNonNull(event);
    }

    Position position() {
        return position == null ? event().position() : position;
    }

    int failures() {
        return attempts == null ? 0 : attempts.failures();
    }

    /** Whether it must have a call to itself. */
    boolean goesAlone() {
        return attempts != null || !isNumbered();
    }

    /** What the task holds now. */
    int cost() {
        return isNumbered() ? OVERHEAD + (event == null ? 0 : bytes) : 0;
    }

    /** Lets go of a finished event's bytes while an earlier event holds the prefix back. */
    void keepOnlyPosition() {
        position = position();
        event = null;
    }
}
