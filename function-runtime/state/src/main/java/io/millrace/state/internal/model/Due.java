package io.millrace.state.internal.model;

import org.jspecify.annotations.Nullable;

/** Something that happens to a key because time passes. */
public sealed interface Due {
    /** The hub time at which it is due. */
    long at();

    record Close(long at, Pane pane) implements Due {}

    record Fire(long at, int timer, long time) implements Due {}

    record Deliver(long at, Waiting event) implements Due {}

    /** Whether both are about the same window, timer or event, whenever they are due. */
    default boolean isSameAs(@Nullable Due other) {
        return switch (this) {
            case Close one ->
                other instanceof Close same
                        && one.pane.start() == same.pane.start()
                        && one.pane.end() == same.pane.end();
            case Fire one -> other instanceof Fire same && one.timer == same.timer && one.time == same.time;
            case Deliver one ->
                other instanceof Deliver same
                        && one.event.time() == same.event.time()
                        && one.event.tie() == same.event.tie();
        };
    }
}
