package io.millrace.host.internal.delivery;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Duplicates;
import io.millrace.host.internal.commit.Runs;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Firing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each of a partition's events its place in the lane and its time, and tells from those that are left where the partition stands. */
final class Intake {
    private final Checkpoint start;
    private final Runs finishedBefore;
    private final List<Commit.Floor> inherited;
    private final Duplicates duplicates;
    private final Arrival.Source source;
    private long now = Long.MIN_VALUE;
    private int floorsPassed;
    private long count;
    private @Nullable Incoming previous;

    Intake(Claim claim, Commit from) {
        this.start = from.progress().prefix();
        this.finishedBefore = Runs.of(from.progress().finished());
        this.inherited = from.progress().floors();
        this.duplicates = claim.duplicates(from.marks());
        this.source = Arrival.Source.of(0, claim.hub());
        passFloors(start.sequenceNumber() + 1);
    }

    Checkpoint start() {
        return start;
    }

    Duplicates duplicates() {
        return duplicates;
    }

    /** The partition's time, in Unix milliseconds. No later event counts as earlier than this. */
    long now() {
        return now;
    }

    void advanceTo(long time) {
        now = Math.max(now, time);
    }

    /** Where a sequence number would be in the lane, if the partition had no holes from the next event on. */
    long laneNumberOf(long sequenceNumber, Incoming next) {
        return count + sequenceNumber - next.sequenceNumber();
    }

    List<Arrival> arrivals(List<? extends Incoming> events) {
        List<Arrival> arrivals = new ArrayList<>(events.size());
        for (Incoming event : events) {
            passFloors(event.sequenceNumber());
            advanceTo(event.enqueuedTime().toEpochMilli());
            boolean passed = duplicates.isCopy(event) || finishedBefore.contains(event.sequenceNumber());
            arrivals.add(new Arrival(passed ? Forwarded.passed(event) : event, source, count++, now, now, previous));
            previous = event;
        }
        return arrivals;
    }

    /** An event that is outside the partition's order. */
    Arrival redriven(Incoming event) {
        long time = event instanceof Firing
                ? now
                : Math.max(now, event.enqueuedTime().toEpochMilli());
        return new Arrival(event, source, -1, time, time, null);
    }

    /** Both are of the events in the lane, and null if there is none. */
    Checkpoint prefix(@Nullable Arrival firstUnfinished, @Nullable Incoming last) {
        Incoming end = firstUnfinished == null ? last : firstUnfinished.previous();
        return end == null ? start : start.movedTo(end.position());
    }

    /**
     * Says exactly which events are finished, and at what time each of the others is to count when it is read again.
     *
     * @param last the newest event in the lane, or null
     * @param time the partition's, as the lane knows it
     */
    Commit.Progress progress(Checkpoint prefix, List<Arrival> unfinished, @Nullable Incoming last, long time) {
        long read = last == null ? start.sequenceNumber() : last.sequenceNumber();
        Runs finished = new Runs();
        List<Commit.Floor> passed = new ArrayList<>();
        for (int i = 0; i < unfinished.size(); i++) {
            Arrival event = unfinished.get(i);
            finished.add(
                    event.sequenceNumber() + 1,
                    i + 1 < unfinished.size() ? unfinished.get(i + 1).sequenceNumber() - 1 : read);
            if ((passed.isEmpty() || event.now() > passed.getLast().time())
                    && event.now() > event.enqueuedTime().toEpochMilli()) {
                passed.add(new Commit.Floor(event.sequenceNumber(), event.now()));
            }
        }
        if (time != Long.MIN_VALUE) {
            passed.add(new Commit.Floor(read + 1, time));
        }
        inherited.stream()
                .filter(floor -> floor.sequenceNumber() > read && floor.time() > time)
                .forEach(passed::add);
        return Commit.Progress.of(
                prefix,
                finished.addAll(finishedBefore, Math.max(read, prefix.sequenceNumber()))
                        .edges(),
                passed);
    }

    private void passFloors(long sequenceNumber) {
        for (;
                floorsPassed < inherited.size() && inherited.get(floorsPassed).sequenceNumber() <= sequenceNumber;
                floorsPassed++) {
            advanceTo(inherited.get(floorsPassed).time());
        }
    }
}
