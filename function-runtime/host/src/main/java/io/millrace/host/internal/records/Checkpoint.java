package io.millrace.host.internal.records;

import static java.util.Objects.requireNonNullElse;

import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.call.Position;
import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been handled. Only the first two parts outlive a write by an SDK.
 *
 * @param sequenceNumber of the last finished event, or {@link #UNKNOWN} if only its offset was stored
 * @param offset of that event, or {@link #NO_OFFSET}, which the SDKs read as the oldest event
 * @param anchor that event's enqueued time, by which it is told from another with its number in a new log
 * @param beyond bit {@code i} is set if the event {@code i + 1} numbers later is finished too
 * @param lettersThrough unfinished events up to this number may have a dead letter, which must go if they succeed; or -1
 * @param head null unless the partition has a {@link Head}
 */
public record Checkpoint(
        long sequenceNumber,
        String offset,
        Optional<Instant> anchor,
        BitSet beyond,
        Lineage lineage,
        long lettersThrough,
        Crashes crashes,
        @Nullable HeadSummary head) {
    public static final long UNKNOWN = Long.MIN_VALUE;
    public static final String NO_OFFSET = "-1";

    /**
     * Which log a checkpoint counts in, and what was reported on the way there.
     *
     * @param generation rises at each new log and each rewind, the only times that a sequence number may fall
     * @param expired how many events expired unread
     * @param newLogs how often the hub was found recreated or failed over
     * @param expiredAt when the latest of the expired events were counted
     */
    public record Lineage(
            Optional<Instant> hubCreatedAt, int generation, long expired, int newLogs, Optional<Instant> expiredAt) {
        public static final Lineage NONE = new Lineage(Optional.empty(), 0, 0, 0, Optional.empty());

        public Lineage in(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation, expired, newLogs, expiredAt);
        }

        public Lineage rewound(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation + 1, expired, newLogs, expiredAt);
        }

        public Lineage newLog(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation + 1, expired, newLogs + 1, expiredAt);
        }

        public Lineage plusExpired(long events, Instant now) {
            return events == 0
                    ? this
                    : new Lineage(
                            hubCreatedAt,
                            generation,
                            expired + events,
                            newLogs,
                            Optional.of(now.truncatedTo(ChronoUnit.MILLIS)));
        }
    }

    /** Our part of the metadata. Times are Unix milliseconds. */
    private record Extras(
            @Nullable Long anchor,
            @Nullable Long hubCreatedAt,
            int generation,
            long expired,
            int newLogs,
            byte @Nullable [] beyond,
            @Nullable Long expiredAt,
            @Nullable Long lettersThrough,
            @Nullable Crashes crashes,
            @Nullable HeadSummary head) {}

    /** A position that no event vouches for. */
    public static Checkpoint after(long sequenceNumber, String offset) {
        return new Checkpoint(
                sequenceNumber, offset, Optional.empty(), new BitSet(), Lineage.NONE, -1, Crashes.NONE, null);
    }

    /** For counting a backlog: what was stored, unless it is missing, has no number, or counts in another hub. */
    public static Checkpoint validIn(Instant hubCreatedAt, @Nullable Checkpoint stored) {
        boolean valid = stored != null
                && stored.sequenceNumber != UNKNOWN
                && stored.lineage.hubCreatedAt().orElse(hubCreatedAt).equals(hubCreatedAt);
        return stored != null && valid
                ? stored
                : after(-1, NO_OFFSET).with(stored == null ? Lineage.NONE : stored.lineage);
    }

    /** Moves on to a later event, and keeps what is known of those beyond it. */
    public Checkpoint movedTo(long later, String laterOffset, Optional<Instant> laterAnchor) {
        int passed = Math.clamp(later - sequenceNumber, 0, beyond.length());
        return new Checkpoint(
                later,
                laterOffset,
                laterAnchor,
                beyond.get(passed, beyond.length()),
                lineage,
                lettersThrough > later ? lettersThrough : -1,
                crashes,
                head);
    }

    public Checkpoint movedTo(Position event) {
        return movedTo(event.sequenceNumber(), event.offset(), Optional.of(event.enqueuedTime()));
    }

    /** Moves on as far as a lane has got that started here. */
    public Checkpoint movedTo(Mark mark) {
        return mark.finished().map(this::movedTo).orElse(this).withBeyond(mark.beyond(), mark.lettersThrough());
    }

    public Checkpoint withBeyond(BitSet finished, long otherLettersThrough) {
        return new Checkpoint(sequenceNumber, offset, anchor, finished, lineage, otherLettersThrough, crashes, head);
    }

    public Checkpoint withHead(@Nullable HeadSummary other) {
        return new Checkpoint(sequenceNumber, offset, anchor, beyond, lineage, lettersThrough, crashes, other);
    }

    public Checkpoint with(Lineage other) {
        return new Checkpoint(sequenceNumber, offset, anchor, beyond, other, lettersThrough, crashes, head);
    }

    public Checkpoint with(Crashes other) {
        return new Checkpoint(sequenceNumber, offset, anchor, beyond, lineage, lettersThrough, other, head);
    }

    /** The same position, known to count in the log that was created at this time. */
    public Checkpoint in(Instant logCreatedAt) {
        return with(lineage.in(logCreatedAt));
    }

    /** How many unfinished events up to the first that is still kept have gone. */
    public long expiredBefore(long firstKept, long lastRead) {
        return backlog(Math.max(lastRead, lettersThrough), 0, firstKept - 1);
    }

    public boolean isAheadOf(Checkpoint other) {
        return lineage.generation() == other.lineage.generation()
                ? sequenceNumber > other.sequenceNumber
                : lineage.generation() > other.lineage.generation();
    }

    /** How many events of a partition that keeps these numbers are still to be handled. */
    public long backlog(long firstKept, long last) {
        return backlog(sequenceNumber, firstKept, last);
    }

    /** The same, given a host's word that it has finished the events up to a later number. */
    public long backlog(long finished, long firstKept, long last) {
        Checkpoint kept = movedTo(Math.max(Math.max(sequenceNumber, finished), firstKept - 1), offset, anchor);
        if (lettersThrough >= last) {
            // All that is left has been set aside, and shows among the dead letters.
            return 0;
        }
        // The two ends may have been read at different times.
        return Math.max(0, last - kept.sequenceNumber - kept.beyond.cardinality());
    }

    static Checkpoint read(Entry entry) throws IOException {
        // Some .NET versions write these words for an offset that they do not know.
        String offset = entry.metadata().getOrDefault("offset", "").replace("no offset", "");
        long sequenceNumber = sequenceNumber(entry);
        if (!entry.metadata().containsKey(Records.FIELD)) {
            return after(offset.equals(NO_OFFSET) ? UNKNOWN : sequenceNumber, offset.isEmpty() ? NO_OFFSET : offset);
        }
        Extras extras = Records.read(entry, Extras.class);
        return new Checkpoint(
                sequenceNumber,
                offset,
                time(extras.anchor()),
                extras.beyond() == null ? new BitSet() : BitSet.valueOf(extras.beyond()),
                new Lineage(
                        time(extras.hubCreatedAt()),
                        extras.generation(),
                        extras.expired(),
                        extras.newLogs(),
                        time(extras.expiredAt())),
                requireNonNullElse(extras.lettersThrough(), -1L),
                requireNonNullElse(extras.crashes(), Crashes.NONE),
                extras.head());
    }

    Map<String, String> metadata() {
        Extras extras = new Extras(
                anchor.map(Instant::toEpochMilli).orElse(null),
                lineage.hubCreatedAt().map(Instant::toEpochMilli).orElse(null),
                lineage.generation(),
                lineage.expired(),
                lineage.newLogs(),
                beyond.isEmpty() ? null : beyond.toByteArray(),
                lineage.expiredAt().map(Instant::toEpochMilli).orElse(null),
                lettersThrough < 0 ? null : lettersThrough,
                crashes.equals(Crashes.NONE) ? null : crashes,
                head);
        return Map.of(
                "offset",
                offset,
                "sequencenumber",
                Long.toString(sequenceNumber),
                Records.FIELD,
                Records.write(extras));
    }

    private static long sequenceNumber(Entry entry) throws IOException {
        String number = entry.metadata().getOrDefault("sequencenumber", "");
        try {
            return number.isEmpty() ? UNKNOWN : Long.parseLong(number);
        } catch (NumberFormatException e) {
            throw new Records.Damaged(
                    "The checkpoint " + entry.name() + " has a sequencenumber that is no number. Correct or delete it.",
                    e);
        }
    }

    private static Optional<Instant> time(@Nullable Long millis) {
        return Optional.ofNullable(millis).map(Instant::ofEpochMilli);
    }
}
