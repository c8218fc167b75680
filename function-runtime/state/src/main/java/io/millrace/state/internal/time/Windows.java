package io.millrace.state.internal.time;

/** How a function divides time. All lengths are milliseconds. */
public sealed interface Windows {
    /** Windows that are aligned to the epoch. They tumble if one starts {@code every} time that one ends. */
    record Fixed(long size, long every) implements Windows {
        /** The most windows that one event may be in. */
        public static final int MAX_OVERLAP = 1000;

        /** Of the earliest window that holds a time. */
        public long firstStart(long time) {
            return (Math.floorDiv(time - size, every) + 1) * every;
        }
    }

    record Sessions(long gap, long max) implements Windows {
        /** For a session without a limit. It is far enough from overflow. */
        public static final long NO_MAX = Long.MAX_VALUE / 4;
    }
}
