package io.millrace.host.internal.records;

import io.millrace.state.internal.values.StateType;

/**
 * Says that some partition may hold a state or a timer of this name, in this version.
 *
 * @param windowed whether each window has its own
 */
public record StateName(String name, Kind kind, int version, boolean windowed) {
    public enum Kind {
        VALUE,
        MAP,
        TIMER
    }

    public static StateName of(StateType type) {
        return new StateName(
                type.name(),
                type.isMap() ? Kind.MAP : Kind.VALUE,
                type.declared().version(),
                type.declared().windowed());
    }

    public static StateName ofTimer(String name) {
        return new StateName(name, Kind.TIMER, 0, false);
    }
}
