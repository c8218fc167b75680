package io.millrace.functions.internal;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the build learned of a {@code @Stateful} class. Lengths of time are milliseconds.
 *
 * @param members its triggers come in the order of their hubs' declarations
 */
public record StatefulDescription(List<Member> members, List<StateName> states, Optional<WindowShape> windows) {
    public enum Role {
        TRIGGER,
        LATE,
        TIMER,
        CLOSE
    }

    /**
     * One method that Millrace calls.
     *
     * @param timer the name of the timer that it is for, or empty
     * @param triggers for late events, the indexes of the triggers that they come from
     * @param states by parameter index, the index of a state
     */
    public record Member(
            Role role,
            FunctionDescription method,
            String timer,
            List<Integer> triggers,
            boolean windowed,
            Map<Integer, Integer> states) {}

    /** One state. Its {@code ttl} is 0 if it is kept until it is cleared. */
    public record StateName(String name, int version, long ttl, boolean windowed, List<Upgrader> upgrades) {}

    /** An {@code @Upgrade} method, with the erased type of its parameter. */
    public record Upgrader(int from, String methodName, String parameterType) {}

    /** For sessions, {@code size} is their longest and {@code step} their gap. */
    public record WindowShape(boolean sessions, long size, long step) {}

    public List<Member> members(Role role) {
        return members.stream().filter(member -> member.role() == role).toList();
    }
}
