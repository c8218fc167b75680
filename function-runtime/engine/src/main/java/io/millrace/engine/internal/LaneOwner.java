package io.millrace.engine.internal;

import io.millrace.engine.internal.call.Incoming;

/** What a lane needs of whoever feeds it. It is called on the loop, and must not block. */
public interface LaneOwner {
    /** {@link LaneRunner#room()} is worth asking again after it gave 0. */
    void roomFreed();

    /** Stores a dead letter, however many tries that takes. One that is {@code onTrial} must not outrun the mark that tells of it. */
    void storeLetter(Incoming event, Throwable cause, int failures, boolean onTrial, Runnable stored);

    void removeLetter(Incoming event, Runnable removed);

    /** For a lane that has only {@link LaneRunner#callOnce}. */
    LaneOwner NONE = withoutLetters(() -> {});

    static LaneOwner withoutLetters(Runnable roomFreed) {
        return new LaneOwner() {
            @Override
            public void roomFreed() {
                roomFreed.run();
            }

            @Override
            public void storeLetter(Incoming event, Throwable cause, int failures, boolean onTrial, Runnable stored) {
                throw new IllegalStateException("This lane stores no letters");
            }

            @Override
            public void removeLetter(Incoming event, Runnable removed) {
                throw new IllegalStateException("This lane stores no letters");
            }
        };
    }
}
