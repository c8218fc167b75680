package io.millrace.state.internal.model;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.StateType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function with state.
 *
 * @param inputs its triggers; several are a join
 * @param timers the names that have a method
 * @param closes whether it has a method for a window that closes
 * @param grace how long a window stays open after its end
 * @param remembered how long a key that holds nothing else remembers its closed windows
 */
public record Definition(
        List<Input> inputs,
        List<StateType> states,
        List<String> timers,
        @Nullable Windows windows,
        boolean closes,
        Duration grace,
        Duration remembered) {
    /** Finds an event's time, or throws an error that is fit for a dead letter. */
    public interface TimeReader {
        Instant read(Incoming event) throws IOException;
    }

    /**
     * One trigger.
     *
     * @param time null for the enqueued time
     * @param takesLate whether a method takes its late events
     */
    public record Input(
            String hub, FunctionPolicy.Key key, @Nullable TimeReader time, boolean windowed, boolean takesLate) {}

    public boolean isJoin() {
        return inputs.size() > 1;
    }

    public boolean hasEventTime() {
        return inputs.stream().anyMatch(input -> input.time() != null);
    }

    /** Whether anything depends on how time passes between events. */
    public boolean usesTime() {
        return windows != null || !timers.isEmpty() || isJoin();
    }

    /** -1 if there is none of that name. */
    public int stateIndex(String name) {
        for (int index = 0; index < states.size(); index++) {
            if (states.get(index).name().equals(name)) {
                return index;
            }
        }
        return -1;
    }
}
