package io.millrace.host.internal.delivery;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Firing;
import java.util.ArrayList;
import java.util.List;

/** Gives each of a partition's events its place in the lane and its time. It belongs to the loop. */
final class Intake {
    /** An event of one of a join's logs. */
    static final class Tagged extends Forwarded {
        final int input;
        final long enqueued;

        Tagged(Incoming event, int input) {
            super(event);
            this.input = input;
            this.enqueued = event.enqueuedTime().toEpochMilli();
        }
    }

    private final List<Input> inputs;
    /** No more events are expected that were enqueued before this. */
    private long frontier = Long.MIN_VALUE;

    private long now;
    private long count;

    Intake(List<Input> inputs) {
        this.inputs = new ArrayList<>(inputs);
        this.now = inputs.stream()
                .mapToLong(input -> input.floorAt(input.start.sequenceNumber() + 1))
                .min()
                .orElseThrow();
    }

    /** The first is that of the function's trigger. */
    List<Input> inputs() {
        return inputs;
    }

    /** The partition's time, in Unix milliseconds. No later event counts as earlier than this. */
    long now() {
        return now;
    }

    long frontier() {
        return frontier;
    }

    /** All logs have been read up to this enqueued time. The partition's time follows as far as its first stages allow. */
    void readUpTo(long time) {
        frontier = Math.max(frontier, time);
        long allowed = frontier;
        for (int i = 0; i < inputs.size(); i++) {
            allowed = Math.min(allowed, inputs.get(i).watermark.time());
        }
        now = Math.max(now, allowed);
    }

    /** The number in the lane of the event that comes this many after the next. */
    long laneNumberIn(long events) {
        return count + events;
    }

    /** The events are of the first log, unless they are {@link Tagged}. */
    List<Arrival> arrivals(List<? extends Incoming> events) {
        List<Arrival> arrivals = new ArrayList<>(events.size());
        for (Incoming event : events) {
            if (event instanceof Tagged tagged) {
                arrivals.add(arrival(inputs.get(tagged.input), tagged.source(), tagged.enqueued));
            } else if (event instanceof Envelope envelope) {
                envelope.contents()
                        .forEach(part -> arrivals.add(arrival(
                                inputs.getFirst(), part, event.enqueuedTime().toEpochMilli())));
            } else {
                arrivals.add(
                        arrival(inputs.getFirst(), event, event.enqueuedTime().toEpochMilli()));
            }
        }
        return arrivals;
    }

    /** An event of this hub that is outside the partition's order. */
    Arrival redriven(Incoming event, String hub) {
        Arrival.Source source = inputs.stream()
                .map(input -> input.source)
                .filter(read -> event.part().isEmpty() && read.hub().equalsIgnoreCase(hub))
                .findFirst()
                .orElse(inputs.getFirst().source);
        long time = event instanceof Firing || event.originTime() != null
                ? now
                : Math.max(now, event.enqueuedTime().toEpochMilli());
        return new Arrival(event, source, -1, time, time, null);
    }

    private Arrival arrival(Input input, Incoming event, long enqueued) {
        Stamp stamp = input.stampOf(event);
        long origin = input.watermark.originOf(event, stamp, enqueued);
        now = Math.max(now, input.floorAt(event.sequenceNumber()));
        readUpTo(enqueued);
        input.watermark.passed(event, stamp, enqueued);
        return input.arrival(event, stamp, count++, origin, now);
    }
}
