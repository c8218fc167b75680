package io.millrace.state.internal.keys;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import org.jspecify.annotations.Nullable;

/** An event in the lane of a function whose events take effect once. */
public class Arrival extends Forwarded {
    /** The trigger that it came by. {@code part} tells a joined hub's dead letters from the first's. */
    public record Source(int index, String hub, String part) {
        public static Source of(int index, String hub) {
            return new Source(index, hub, index == 0 ? "" : "hub-" + hub);
        }
    }

    private final Source from;
    private final long laneNumber;
    private final long enqueued;
    private final long now;
    private final @Nullable Incoming previous;

    /** Its time on its key's clock, once that has been read. */
    long time = Long.MIN_VALUE;

    /**
     * Times are Unix milliseconds.
     *
     * @param enqueued when it or its origin was
     * @param now the partition's time, before which no later event counts
     * @param previous the event before it in its hub's partition, if this owner has read that
     */
    public Arrival(Incoming event, Source from, long laneNumber, long enqueued, long now, @Nullable Incoming previous) {
        super(event);
        this.from = from;
        this.laneNumber = laneNumber;
        this.enqueued = enqueued;
        this.now = now;
        this.previous = previous;
    }

    public Source from() {
        return from;
    }

    /** The time at which it counts. */
    public long hubTime() {
        return Math.max(enqueued, now);
    }

    /** Whether the partition's time had run ahead of its own. */
    public boolean wasOvertaken() {
        return now > enqueued;
    }

    public long now() {
        return now;
    }

    public @Nullable Incoming previous() {
        return previous;
    }

    /** The hub time that its outputs carry to a second stage. */
    public long origin() {
        return hubTime();
    }

    @Override
    public long laneNumber() {
        return laneNumber;
    }

    @Override
    public String part() {
        return source().part().isEmpty() ? from.part() : source().part();
    }

    @Override
    public String subject() {
        return from.index() == 0 ? super.subject() : super.subject() + " of the hub '" + from.hub() + "'";
    }
}
