package io.millrace.scaler.internal.targets;

import io.millrace.common.internal.Problem;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;

/** Something that runs an app's instances. Only the scaler's thread calls it. */
public interface Target {
    /**
     * How things stand.
     *
     * @param instances how many are running or starting; empty if someone else starts them and cannot be asked
     * @param version changes when the app is deployed anew; empty if that cannot be told
     * @param rolledOut whether it is known that no instance of an earlier version is still at work
     */
    record State(OptionalInt instances, Optional<String> version, boolean rolledOut) {}

    State state() throws IOException;

    void scaleTo(int instances) throws IOException;

    /** Why instances do not stay up, if that is so and can be told. */
    default Optional<Problem> trouble() {
        return Optional.empty();
    }

    /** For KEDA, which asks the scaler for the count and starts the instances itself. */
    static Target external(Optional<String> version) {
        return new Target() {
            @Override
            public State state() {
                return new State(OptionalInt.empty(), version, false);
            }

            @Override
            public void scaleTo(int instances) {}
        };
    }
}
