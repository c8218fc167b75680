package io.millrace.engine.internal.lane;

import java.util.List;
import java.util.function.Consumer;

/** The dead letters of a lane's events. It finishes each event once its letter is as it should be. */
interface Letters {
    /** Whether no call should start until some have been written. */
    boolean backedUp();

    void storeFinal(Task task, Throwable cause, int failures);

    /** Shows an event that is set aside among the dead letters, while it stays unfinished. */
    void storeOnTrial(Task task, Throwable cause);

    /** These events' calls and outputs have succeeded, so any letter of theirs must go. */
    void handled(List<Task> tasks);

    default void giveUp(Task task, Throwable cause, int failures, Consumer<Effect> effects) {
        task.order.followsABadEvent = true;
        if (task.letter == Task.Letter.NONE) {
            effects.accept(new Effect.Warn(task.event().subject() + " becomes a dead letter.", cause, true));
        }
        storeFinal(task, cause, failures);
    }
}
