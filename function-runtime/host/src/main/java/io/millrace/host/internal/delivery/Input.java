package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Duplicates;
import io.millrace.host.internal.commit.Runs;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.state.internal.keys.Arrival;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where a partition stands in one of its function's logs. It belongs to the loop. */
final class Input {
    final Arrival.Source source;
    final PartitionedLog log;
    final Checkpoint start;
    final Duplicates duplicates;
    final Watermark watermark;
    private final Runs finishedBefore;
    private final Map<Long, Runs> elementsFinishedBefore = new HashMap<>();
    private final List<Commit.Floor> inherited;
    private int floorsPassed;
    private long floor = Long.MIN_VALUE;
    private @Nullable Incoming previous;

    Input(Claim claim, int index, PartitionedLog log, Commit.Input from, Watermark watermark) {
        this.source = Arrival.Source.of(index, log.group().hub());
        this.log = log;
        this.start = from.progress().prefix();
        this.duplicates = claim.duplicates(log.group().hub(), from.marks());
        this.watermark = watermark;
        this.finishedBefore = Runs.of(from.progress().finished());
        this.inherited = from.progress().floors();
        from.marks().elements().forEach((event, runs) -> elementsFinishedBefore.put(event, Runs.of(runs)));
    }

    /** The time that an earlier owner had reached before it came to this event. Ask in their order. */
    long floorAt(long sequenceNumber) {
        for (;
                floorsPassed < inherited.size() && inherited.get(floorsPassed).sequenceNumber() <= sequenceNumber;
                floorsPassed++) {
            floor = Math.max(floor, inherited.get(floorsPassed).time());
        }
        return floor;
    }

    /** Null unless the event is a numbered output that was sent to this very partition. */
    @Nullable
    Stamp stampOf(Incoming event) {
        Stamp stamp = Stamp.of(event);
        return stamp != null && duplicates.isForUs(stamp) ? stamp : null;
    }

    Arrival arrival(Incoming event, @Nullable Stamp stamp, long laneNumber, long origin, long now) {
        boolean passed = duplicates.isCopy(event, stamp)
                || finishedBefore.contains(event.sequenceNumber())
                || (event instanceof Element element && wasFinished(element));
        Arrival arrival =
                new Arrival(passed ? Forwarded.passed(event) : event, source, laneNumber, origin, now, previous);
        previous = event instanceof Element element && element.index < element.count - 1 ? previous : event;
        return arrival;
    }

    /** Both are of its events in the lane, and null if there is none. */
    Checkpoint prefix(@Nullable Arrival firstUnfinished, @Nullable Incoming last) {
        Incoming end = firstUnfinished == null ? last : firstUnfinished.previous();
        return end == null ? start : start.movedTo(end.position());
    }

    /**
     * Says exactly which events are finished, and at what time each of the others is to count when it is read again.
     *
     * @param last its newest event in the lane, or null
     * @param time the partition's, as the lane knows it
     */
    Commit.Input standing(LogReader reader, List<Arrival> unfinished, @Nullable Incoming last, long time) {
        Checkpoint prefix = reader.withGaps(prefix(unfinished.isEmpty() ? null : unfinished.getFirst(), last));
        long read = last == null ? start.sequenceNumber() : last.sequenceNumber();
        Runs finished = new Runs();
        List<Commit.Floor> floors = new ArrayList<>();
        for (int i = 0; i < unfinished.size(); i++) {
            Arrival event = unfinished.get(i);
            finished.add(
                    event.sequenceNumber() + 1,
                    i + 1 < unfinished.size() ? unfinished.get(i + 1).sequenceNumber() - 1 : read);
            if (event.wasOvertaken()
                    && (floors.isEmpty() || event.now() > floors.getLast().time())) {
                floors.add(new Commit.Floor(event.sequenceNumber(), event.now()));
            }
        }
        if (time != Long.MIN_VALUE) {
            floors.add(new Commit.Floor(read + 1, time));
        }
        inherited.stream()
                .filter(later -> later.sequenceNumber() > read && later.time() > time)
                .forEach(floors::add);
        finished.addAll(finishedBefore, Math.max(read, prefix.sequenceNumber()));
        return new Commit.Input(
                Commit.Progress.of(prefix, finished.edges(), floors),
                duplicates.marks(prefix.sequenceNumber()).withElements(finishedElements(unfinished, read)));
    }

    private boolean wasFinished(Element element) {
        Runs finished = elementsFinishedBefore.get(element.sequenceNumber());
        return finished != null && finished.contains(element.index);
    }

    private Map<Long, List<Long>> finishedElements(List<Arrival> unfinished, long read) {
        Map<Long, List<Element>> left = new HashMap<>();
        for (Arrival open : unfinished) {
            if (open.source() instanceof Element element) {
                left.computeIfAbsent(open.sequenceNumber(), unused -> new ArrayList<>())
                        .add(element);
            }
        }
        Map<Long, List<Long>> finished = new TreeMap<>();
        left.forEach((event, elements) -> {
            Runs between = new Runs();
            int from = 0;
            for (Element element : elements) {
                between.add(from, element.index - 1);
                from = element.index + 1;
            }
            between.add(from, elements.getFirst().count - 1);
            finished.put(event, between.edges());
        });
        finished.values().removeIf(List::isEmpty);
        elementsFinishedBefore.keySet().stream()
                .filter(event -> event > read)
                .forEach(event -> finished.put(
                        event, requireNonNull(elementsFinishedBefore.get(event)).edges()));
        return finished;
    }
}
