package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.host.internal.commit.Runs;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.state.internal.keys.Arrival;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that a successor must know of a call whose transaction has committed.
 *
 * @param generation of the checkpoint, since after a rewind the same numbers are to run again
 * @param events the first and last number of each run of its events
 * @param elements the same for the elements of each event that was split
 * @param letters the ids of the dead letters that its success makes void
 * @param origin the hub time of its outputs
 * @param outputs as the pieces of a {@link Lot}
 */
record Receipt(
        int generation,
        List<Long> events,
        Map<Long, List<Long>> elements,
        List<String> letters,
        long origin,
        List<byte[]> outputs) {

    /** For the events that the call has not rejected so far. One that is redriven has no place among the partition's. */
    static Receipt of(LaneCall call, int generation, Predicate<Incoming> mayHaveLetter) {
        List<Incoming> handled = call.handledEvents();
        List<Long> events = new ArrayList<>();
        Map<Long, List<Long>> elements = new TreeMap<>();
        List<String> letters = new ArrayList<>();
        boolean inOrder = !call.redriven();
        for (Incoming event : handled) {
            if (inOrder && ((Arrival) event).source() instanceof Element element) {
                Runs.append(
                        elements.computeIfAbsent(event.sequenceNumber(), unused -> new ArrayList<>()), element.index);
            } else if (inOrder) {
                Runs.append(events, event.sequenceNumber());
            }
            if (!inOrder || mayHaveLetter.test(event)) {
                letters.add(DeadLetter.idOf(event));
            }
        }
        return new Receipt(
                generation,
                events,
                elements,
                letters,
                ((Arrival) call.events().getLast()).origin(),
                handled.isEmpty()
                        ? List.of()
                        : new Lot(0, call.outputs())
                                .toCells().stream()
                                        .map(cell -> requireNonNull(cell.value()))
                                        .toList());
    }

    /** A position with the events of these receipts finished too. */
    static Commit.Input applied(List<Receipt> all, Commit.Input position) {
        Commit.Progress progress = position.progress();
        int generation = progress.prefix().lineage().generation();
        List<Receipt> current =
                all.stream().filter(receipt -> receipt.generation == generation).toList();
        Runs finished = Runs.union(
                Stream.concat(Stream.of(progress.finished()), current.stream().map(Receipt::events)));
        Map<Long, List<Long>> elements = new TreeMap<>(position.marks().elements());
        current.forEach(receipt -> receipt.elements.forEach((event, runs) -> elements.merge(
                event, runs, (one, other) -> Runs.union(Stream.of(one, other)).edges())));
        return new Commit.Input(
                new Commit.Progress(progress.checkpoint(), finished.edges(), progress.floors()),
                position.marks().withElements(elements));
    }
}
