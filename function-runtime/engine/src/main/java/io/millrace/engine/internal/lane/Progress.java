package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNullElse;

import io.millrace.engine.internal.call.Mark;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The finished-so-far mark of one lane. It follows the numbers that arrive, and never assumes they are consecutive. */
final class Progress {
    /** Reading an event's position costs more than keeping so few bytes for a while. */
    private static final int WORTH_FREEING = 1024;

    private final ArrayDeque<Task> open = new ArrayDeque<>();
    private final long start;
    private final BitSet inherited;
    private long prefixEnd;
    private long lastAdded;
    private int finishedBeyond;
    private @Nullable Task lastOfPrefix;

    /** Starts after a sequence number, with the events beyond it that an earlier owner finished. */
    Progress(long after, BitSet inherited) {
        this.start = after;
        this.prefixEnd = after;
        this.lastAdded = after;
        this.inherited = inherited;
    }

    boolean finishedByEarlierOwner(long sequenceNumber) {
        long bit = sequenceNumber - start - 1;
        return bit >= 0 && bit < inherited.length() && inherited.get((int) bit);
    }

    void add(Task task) {
        open.addLast(task);
        lastAdded = task.sequenceNumber;
    }

    /** The last sequence number that may be called. The oldest open event always may, however wide a hole is before it. */
    long horizon() {
        return Math.max(prefixEnd + Mark.WINDOW, open.isEmpty() ? 0 : open.getFirst().sequenceNumber);
    }

    /** Marks events as finished, and returns how many bytes that frees. */
    long finish(List<Task> tasks) {
        long freed = 0;
        for (Task task : tasks) {
            task.fate = Task.Fate.FINISHED;
        }
        finishedBeyond += tasks.size();
        while (!open.isEmpty() && open.getFirst().fate == Task.Fate.FINISHED) {
            Task passed = open.removeFirst();
            finishedBeyond--;
            freed += passed.cost();
            prefixEnd = passed.sequenceNumber;
            lastOfPrefix = passed;
        }
        if (tasks.getLast().sequenceNumber >= prefixEnd) {
            for (Task task : tasks) {
                if (task.sequenceNumber >= prefixEnd && task.bytes > WORTH_FREEING) {
                    freed += task.sequenceNumber > prefixEnd ? task.bytes : 0;
                    task.keepOnlyPosition();
                }
            }
        }
        return freed;
    }

    Mark mark(long lettersThrough) {
        BitSet beyond = new BitSet();
        // If an event is to be repeated, the rest of its order must be too, or a successor would see them out of order.
        Set<Object> unfinishedOrders = new HashSet<>();
        for (Task task : open) {
            Object order = requireNonNullElse(task.order.key, task.order);
            if (task.fate != Task.Fate.FINISHED) {
                unfinishedOrders.add(order);
            } else if (!unfinishedOrders.contains(order)) {
                set(beyond, task.sequenceNumber);
            }
        }
        inherited.stream()
                .mapToLong(bit -> start + 1 + bit)
                .filter(sequenceNumber -> sequenceNumber > lastAdded)
                .forEach(sequenceNumber -> set(beyond, sequenceNumber));
        return new Mark(
                Optional.ofNullable(lastOfPrefix).map(Task::position),
                beyond,
                lettersThrough > prefixEnd ? lettersThrough : -1);
    }

    /** How many finished events an earlier one holds back. */
    int finishedBeyond() {
        return finishedBeyond;
    }

    boolean newestIsFinished() {
        return open.isEmpty() || open.getLast().fate == Task.Fate.FINISHED;
    }

    long lastAdded() {
        return lastAdded;
    }

    /** Whether an event is unfinished, or still to come. */
    boolean isOpen(long sequenceNumber) {
        return sequenceNumber > lastAdded
                ? !finishedByEarlierOwner(sequenceNumber)
                : unfinished().anyMatch(task -> task.sequenceNumber == sequenceNumber);
    }

    /** Those that are not finished, oldest first. */
    Stream<Task> unfinished() {
        return open.stream().filter(task -> task.fate != Task.Fate.FINISHED);
    }

    private void set(BitSet beyond, long sequenceNumber) {
        long bit = sequenceNumber - prefixEnd - 1;
        if (bit >= 0 && bit < Mark.WINDOW) {
            beyond.set((int) bit);
        }
    }
}
