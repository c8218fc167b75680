package io.millrace.host.internal.commit;

import io.millrace.common.internal.Words;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.Commit;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Recognises the copies among one partition's numbered events. It must see the events in their order. */
public final class Duplicates {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    /** The longest that any hub keeps an event. */
    private static final long REMEMBERED_DAYS = 90;

    private static final long DAY = Duration.ofDays(1).toMillis();

    private final String subject;
    private final String target;
    private final Map<String, Commit.Seen> bySource;
    private Runs copies;
    private long through;
    private long missed;
    private long dropped;

    /** {@code subject} names the reader for an operator. */
    public Duplicates(String subject, String hub, String partition, Commit.Marks marks) {
        this.subject = subject;
        this.target = "/" + Stamp.target(hub, partition);
        this.bySource = new HashMap<>(marks.bySource());
        this.copies = Runs.of(marks.copies());
        this.through = marks.through();
        this.missed = marks.missed();
    }

    /** {@code stamp} is the event's. */
    public boolean isCopy(Incoming event, @Nullable Stamp stamp) {
        if (event.sequenceNumber() <= through) {
            // An earlier owner has counted it, so the marks would take even an original for a copy.
            return copies.contains(event.sequenceNumber());
        }
        if (stamp == null || !isForUs(stamp)) {
            return false;
        }
        through = event.sequenceNumber();
        Commit.Seen seen = bySource.get(stamp.source());
        if (seen != null && stamp.number() <= seen.number()) {
            copies.add(through, through);
            dropped++;
            return true;
        }
        if (seen != null && stamp.number() > seen.number() + 1) {
            reportGap(stamp.number() - seen.number() - 1);
        }
        bySource.put(
                stamp.source(),
                new Commit.Seen(stamp.number(), event.enqueuedTime().toEpochMilli() / DAY));
        return false;
    }

    /** Another program may have forwarded an event with its properties, and then its number counts elsewhere. */
    public boolean isForUs(Stamp stamp) {
        return stamp.source().endsWith(target);
    }

    /** What a successor needs who starts after this sequence number. */
    public Commit.Marks marks(long finishedThrough) {
        long today =
                bySource.values().stream().mapToLong(Commit.Seen::day).max().orElse(0);
        bySource.values().removeIf(seen -> today - seen.day() > REMEMBERED_DAYS);
        copies = new Runs().addAll(copies, finishedThrough);
        return new Commit.Marks(new TreeMap<>(bySource), through, copies.edges(), missed, Map.of());
    }

    /** How many copies this owner has found. */
    public long dropped() {
        return dropped;
    }

    /** How many numbers have ever failed to come. */
    public long missed() {
        return missed;
    }

    private void reportGap(long size) {
        missed += size;
        LOG.log(
                Level.WARNING,
                "%s: There is a gap of %s before event %d. They have expired, were compacted away, or are dead letters of their sender."
                        .formatted(subject, Words.count(size, "numbered output"), through));
    }
}
