package io.millrace.host.internal.records;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.millrace.state.internal.cells.Cell;
import io.millrace.store.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a commit holds besides state and outputs. Times are Unix milliseconds.
 *
 * @param joined for a join, where it stands in each further log, by {@link Group#place}
 */
public record Commit(
        Mode mode,
        Progress progress,
        Marks marks,
        Outputs outputs,
        Letters letters,
        @JsonInclude(NON_EMPTY) Map<String, Input> joined) {
    public Commit {
        joined = requireNonNullElse(joined, Map.of());
    }

    /** Where a function stands in one of its logs. */
    public record Input(Progress progress, Marks marks) {}
    /** What the function that wrote it keeps in its head. */
    public enum Mode {
        /** Only what it has seen of numbered events. Its checkpoint is the truth. */
        MARKS,
        OUTPUTS,
        STATE
    }

    /**
     * Exactly which events have taken effect.
     *
     * @param checkpoint the metadata of a checkpoint at the end of the finished prefix
     * @param finished the first and last number of each run of events beyond that
     * @param floors in order
     */
    public record Progress(Map<String, String> checkpoint, List<Long> finished, List<Floor> floors) {
        public static Progress of(Checkpoint prefix, List<Long> finished, List<Floor> floors) {
            return new Progress(
                    new TreeMap<>(prefix.with(Crashes.NONE).withHead(null).metadata()), finished, floors);
        }

        public Checkpoint prefix() {
            try {
                return Checkpoint.read(new Entry("in a head", checkpoint, "", Instant.EPOCH));
            } catch (IOException damaged) {
                throw new UncheckedIOException(damaged);
            }
        }
    }

    /** The partition's time had reached {@code time} before the event with this number. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Floor(long sequenceNumber, long time) {}

    /**
     * What a reader has seen of numbered events.
     *
     * @param through the sequence number of the last that it has read, which may be beyond those that are finished
     * @param copies the runs of copies among the unfinished events up to there, as in {@link Progress#finished}
     * @param missed how many numbers never came
     * @param elements for each unfinished event that was split, the runs of its elements that are finished
     */
    public record Marks(
            Map<String, Seen> bySource,
            long through,
            List<Long> copies,
            long missed,
            @JsonInclude(NON_EMPTY) Map<Long, List<Long>> elements) {
        public static final Marks NONE = new Marks(Map.of(), -1, List.of(), 0, Map.of());

        public Marks {
            elements = requireNonNullElse(elements, Map.of());
        }

        public Marks withElements(Map<Long, List<Long>> finished) {
            return new Marks(bySource, through, copies, missed, finished);
        }
    }

    /** A source's highest number, and on which day since 1970 that was enqueued. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Seen(long number, long day) {}

    /**
     * The outputs of each commit are one lot.
     *
     * @param incarnation tells these numbers from those of a head that was lost
     * @param numbers the last that each target partition was given
     * @param lots how many there have been
     * @param sent how many of those, from the first on, are known to be sent
     * @param receipts null unless the function's calls are transactions of a database
     */
    public record Outputs(
            String incarnation,
            Map<String, Long> numbers,
            long lots,
            long sent,
            @Nullable Counted receipts) {
        public static Outputs begin(String incarnation) {
            return new Outputs(incarnation, Map.of(), 0, 0, null);
        }

        public Outputs with(@Nullable Counted other) {
            return new Outputs(incarnation, numbers, lots, sent, other);
        }

        public boolean anyUnsent() {
            return sent < lots;
        }
    }

    /** The receipts in a database that a commit has taken in: those of this owner with a number below {@code next}, but for the {@code open} ones. */
    public record Counted(String owner, long next, List<Long> open) {
        public boolean has(long number) {
            return number < next && !open.contains(number);
        }

        public long allBelow() {
            return open.isEmpty() ? next : open.getFirst();
        }
    }

    /**
     * Dead letters, by id, that may not be what they seem.
     *
     * @param onTrial those that are only set aside: the sequence number of an event of the first log, and otherwise a negative number
     * @param removed when each was removed by the store's clock, for as long as a write that is held up could bring it back
     */
    public record Letters(Map<String, Long> onTrial, Map<String, Long> removed) {
        public static final Letters NONE = new Letters(Map.of(), Map.of());
    }

    public static Commit read(Cell cell) throws IOException {
        return Records.read("of a commit", requireNonNull(cell.value()), Commit.class);
    }

    public Cell toCell() {
        return new Cell(Cell.Kind.COMMIT.key().toBytes(), Records.toBytes(this));
    }

    public Commit with(Outputs other) {
        return new Commit(mode, progress, marks, other, letters, joined);
    }

    public Commit joining(Map<String, Input> others) {
        return new Commit(mode, progress, marks, outputs, letters, others);
    }

    /** As {@link HeadSummary#joined} has them. */
    public Map<String, Long> joinedPositions() {
        Map<String, Long> positions = new TreeMap<>();
        joined.forEach(
                (place, input) -> positions.put(place, input.progress().prefix().sequenceNumber()));
        return positions;
    }
}
