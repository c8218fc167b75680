package io.millrace.ledger.internal;

import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Instant;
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
 */
public record Checkpoint(long sequenceNumber, String offset, Optional<Instant> anchor, BitSet beyond, Lineage lineage) {
    public static final long UNKNOWN = Long.MIN_VALUE;
    public static final String NO_OFFSET = "-1";

    /**
     * Which log a checkpoint counts in, and what was reported on the way there.
     *
     * @param generation rises at each new log and each rewind, the only times that a sequence number may fall
     * @param expired how many events expired unread
     * @param newLogs how often the hub was found recreated or failed over
     */
    public record Lineage(Optional<Instant> hubCreatedAt, int generation, long expired, int newLogs) {
        public static final Lineage NONE = new Lineage(Optional.empty(), 0, 0, 0);

        public Lineage in(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation, expired, newLogs);
        }

        public Lineage rewound(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation + 1, expired, newLogs);
        }

        public Lineage newLog(Instant createdAt) {
            return new Lineage(Optional.of(createdAt), generation + 1, expired, newLogs + 1);
        }

        public Lineage plusExpired(long events) {
            return new Lineage(hubCreatedAt, generation, expired + events, newLogs);
        }
    }

    /** Our part of the metadata. Times are Unix milliseconds. */
    private record Extras(
            @Nullable Long anchor,
            @Nullable Long hubCreatedAt,
            int generation,
            long expired,
            int newLogs,
            byte @Nullable [] beyond) {}

    /** A position that no event vouches for. */
    public static Checkpoint after(long sequenceNumber, String offset) {
        return new Checkpoint(sequenceNumber, offset, Optional.empty(), new BitSet(), Lineage.NONE);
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
        return new Checkpoint(later, laterOffset, laterAnchor, beyond.get(passed, beyond.length()), lineage);
    }

    public Checkpoint with(Lineage other) {
        return new Checkpoint(sequenceNumber, offset, anchor, beyond, other);
    }

    public Checkpoint withBeyond(BitSet other) {
        return new Checkpoint(sequenceNumber, offset, anchor, other, lineage);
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
                new Lineage(time(extras.hubCreatedAt()), extras.generation(), extras.expired(), extras.newLogs()));
    }

    Map<String, String> metadata() {
        Extras extras = new Extras(
                anchor.map(Instant::toEpochMilli).orElse(null),
                lineage.hubCreatedAt().map(Instant::toEpochMilli).orElse(null),
                lineage.generation(),
                lineage.expired(),
                lineage.newLogs(),
                beyond.isEmpty() ? null : beyond.toByteArray());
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
            throw new IOException(
                    "The checkpoint " + entry.name() + " has a sequencenumber that is no number. Correct or delete it.",
                    e);
        }
    }

    private static Optional<Instant> time(@Nullable Long millis) {
        return Optional.ofNullable(millis).map(Instant::ofEpochMilli);
    }
}
