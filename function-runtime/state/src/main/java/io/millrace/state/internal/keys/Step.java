package io.millrace.state.internal.keys;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.model.Due;
import org.jspecify.annotations.Nullable;

/** What stands in a lane for something that is due. With nothing {@code due} it is a tick, which only looks for some. */
public final class Step extends Arrival {
    final String key;
    final @Nullable Due due;

    /** As in {@link Schedule#next}, when it was found. */
    final long arriving;

    private final long at;

    Step(Incoming event, Source from, String key, @Nullable Due due, long at, long arriving, long now) {
        super(event, from, -1, at, now, null);
        this.key = key;
        this.due = due;
        this.arriving = arriving;
        this.at = at;
    }

    @Override
    public long hubTime() {
        return at;
    }

    /** A window's result belongs to the time just before its end, so that a second stage's windows can be the same. */
    @Override
    public long origin() {
        return due instanceof Due.Deliver ? hubTime() : hubTime() - 1;
    }
}
