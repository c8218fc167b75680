package io.millrace.engine.internal.lane;

import io.millrace.engine.internal.call.Incoming;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Something that a lane wants done. */
public sealed interface Effect {
    /** Write a call's outputs, and then tell {@link Lane#outputsSettled}. */
    record Send(LaneCall call) implements Effect {}

    /**
     * Store a dead letter, and then tell {@link Lane#letterStored}.
     *
     * @param onTrial whether the event is only set aside, so that the letter goes again if it succeeds
     */
    record StoreLetter(Task task, Incoming event, Throwable cause, int failures, boolean onTrial) implements Effect {}

    /** Remove the letter of an event that has succeeded after all, and then tell {@link Lane#letterRemoved}. */
    record RemoveLetter(Task task, Incoming event) implements Effect {}

    /** Call {@link Lane#timePassed} when the loop's clock reads this. */
    record WakeAt(long nanoTime) implements Effect {}

    /** Start no call of the whole function for this long. */
    record HoldBack(Duration delay) implements Effect {}

    /** The lane has room for more events. */
    record AskForEvents() implements Effect {}

    /** No call, output or dead letter is under way any more. */
    record Drained() implements Effect {}

    /** Give an unnumbered task's caller its reply, or else its failure. */
    record Answer(
            CompletableFuture<Optional<Object>> result,
            Optional<Object> reply,
            @Nullable Throwable failure) implements Effect {}

    /** Log a failure, unless the log has had many lately. */
    record Warn(String summary, Throwable failure, boolean isLetter) implements Effect {}
}
