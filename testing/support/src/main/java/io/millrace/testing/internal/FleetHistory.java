package io.millrace.testing.internal;

import io.millrace.testing.internal.Journal.Handled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what real processes did against the promises, for a function that is ordered by partition and never fails.
 * Times are as a {@link Journal} has them.
 *
 * @param checkpoints in the order that the store took them
 * @param troubles the spans in which a host was killed, frozen or cut off from the store
 */
public record FleetHistory(Journals journals, List<Checkpointed> checkpoints, List<Trouble> troubles) {
    /** The store took it at some time between these two. */
    public record Checkpointed(String partition, long sequenceNumber, long asked, long answered) {}

    public record Trouble(long from, long to) {}

    /** {@code lengths} are the partitions' event counts, once all has been handled. */
    public List<String> violations(Map<String, Long> lengths) {
        List<String> found = new ArrayList<>();
        lengths.forEach((partition, length) -> {
            Track track = new Track(partition, found);
            journals.calls().stream()
                    .filter(call -> call.partition().equals(partition))
                    .forEach(track::called);
            checkpoints.stream()
                    .filter(stored -> stored.partition().equals(partition))
                    .forEach(track::checkpointed);
            track.ended(length);
        });
        return found;
    }

    private boolean troubledBetween(long from, long to) {
        return troubles.stream().anyMatch(trouble -> trouble.from() <= to && trouble.to() >= from);
    }

    private final class Track {
        private final String partition;
        private final List<String> found;
        private final Map<Long, List<Handled>> callsByEvent = new HashMap<>();
        private @Nullable Handled previous;
        private long checkpoint = -1;

        Track(String partition, List<String> found) {
            this.partition = partition;
            this.found = found;
        }

        void called(Handled call) {
            long number = call.sequenceNumber();
            List<Handled> calls = callsByEvent.computeIfAbsent(number, unused -> new ArrayList<>(1));
            check(
                    number == 0 || endedBy(number - 1, call.began()),
                    "5",
                    number,
                    "was called before its predecessor was done");
            check(
                    calls.isEmpty() || troubledBetween(calls.getLast().began(), call.began()),
                    "2",
                    number,
                    "was repeated, though nothing unplanned happened");
            check(
                    previous == null
                            || previous.ended() <= call.began()
                            || troubledBetween(previous.began(), call.began()),
                    "2",
                    number,
                    "overlapped another call");
            calls.add(call);
            previous = call;
        }

        void checkpointed(Checkpointed stored) {
            check(
                    stored.sequenceNumber() >= checkpoint,
                    "4",
                    stored.sequenceNumber(),
                    "was checkpointed after a later one");
            while (checkpoint < stored.sequenceNumber()) {
                long number = ++checkpoint;
                check(endedBy(number, stored.asked()), "1", number, "was checkpointed before it was finished");
                check(
                        callsOf(number).noneMatch(call -> call.began() > stored.answered() && !thawed(call, stored)),
                        "3",
                        number,
                        "was called although it is checkpointed");
            }
        }

        void ended(long length) {
            check(checkpoint == length - 1, "1", checkpoint + 1, "and those after it were never checkpointed");
        }

        /** A host that is frozen between taking a call and starting it still starts that one, just after the one before. */
        private boolean thawed(Handled call, Checkpointed stored) {
            return callsOf(call.sequenceNumber() - 1)
                            .anyMatch(
                                    before -> before.process() == call.process() && before.began() < stored.answered())
                    && troubles.stream()
                            .anyMatch(trouble -> trouble.from() <= stored.answered() && call.began() <= trouble.to());
        }

        private boolean endedBy(long number, long time) {
            return callsOf(number).anyMatch(call -> call.ended() <= time);
        }

        private Stream<Handled> callsOf(long number) {
            return callsByEvent.getOrDefault(number, List.of()).stream();
        }

        private void check(boolean holds, String promise, long number, String otherwise) {
            if (!holds) {
                found.add("Promise %s: event %s/%d %s".formatted(promise, partition, number, otherwise));
            }
        }
    }
}
