package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.host.internal.trigger.PartitionedLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * For one partition of a log that first stages write to: the time before which no more of their outputs has its origin. It learns that
 * from the outputs themselves, and for senders that are silent, from reports. It belongs to the loop.
 */
final class Watermark {
    /** How far the clocks of a store and a hub may differ. */
    private static final long CLOCK_MARGIN = Duration.ofMinutes(1).toMillis();

    /** One partition of a first stage. */
    private static final class Sender {
        long through = Long.MIN_VALUE;
        /** False for one that no report has, such as an app with another store. Its events go by their enqueued time. */
        boolean counts = true;
    }

    /** A report counts once the partition has been read to where it ended afterwards. */
    private record Pending(FirstStages.Report report, long end) {}

    private final @Nullable FirstStages stages;
    private final PartitionedLog log;
    private final String partition;
    private final Map<String, Sender> byName = new TreeMap<>();
    private final Map<String, Sender> bySource = new HashMap<>();
    /** Those that have sent something, but that no report has had the chance to show. */
    private final Set<String> unconfirmed = new HashSet<>();

    private @Nullable Pending pending;
    private long time = Long.MAX_VALUE;
    private long lastRead;
    private long lastEnqueued = Long.MIN_VALUE;

    /** {@code stages} is null for a function that has no use for time. */
    Watermark(
            @Nullable FirstStages stages, FirstStages.Report first, PartitionedLog log, String partition, long after) {
        this.stages = stages;
        this.log = log;
        this.partition = partition;
        this.lastRead = after;
        learn(first, Set.of());
    }

    /** {@link Long#MAX_VALUE} if there is no first stage. */
    long time() {
        return time;
    }

    /** The sender that is furthest behind. */
    Optional<String> slowest() {
        return byName.entrySet().stream()
                .filter(sender -> sender.getValue().counts && sender.getValue().through == time)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** When an event's origin was enqueued. {@code stamp} is null unless it is a first stage's output. */
    long originOf(Incoming event, @Nullable Stamp stamp, long enqueued) {
        String text = stamp == null || stages == null || !senderOf(stamp).counts ? null : event.originTime();
        return text == null
                ? enqueued
                : number(text, 0, text.indexOf('/') < 0 ? text.length() : text.indexOf('/'), enqueued);
    }

    /** An event has gone into the lane. */
    void passed(Incoming event, @Nullable Stamp stamp, long enqueued) {
        lastRead = event.sequenceNumber();
        lastEnqueued = enqueued;
        String text = stamp == null || stages == null ? null : event.originTime();
        if (stamp != null && text != null && text.indexOf('/') >= 0) {
            raise(senderOf(stamp), number(text, text.indexOf('/') + 1, text.length(), Long.MIN_VALUE));
            reckon();
        }
    }

    /** Applies what it can of the last report. {@code reached} is how far the reader is, if all that it has read is in the lane. */
    void review(OptionalLong reached) {
        Pending waiting = pending;
        if (waiting != null) {
            boolean allRead = reached.orElse(lastRead) >= waiting.end();
            waiting.report().senders().forEach((name, sent) -> {
                if (byName.containsKey(name)
                        && (allRead || (lastEnqueued > 0 && lastEnqueued - CLOCK_MARGIN > sent.by()))) {
                    raise(byName.get(name), sent.through());
                }
            });
            pending = allRead ? null : waiting;
            reckon();
        }
    }

    /** Makes one try to get a newer report. */
    CompletableFuture<?> refresh() {
        if (stages == null || (pending != null && unconfirmed.isEmpty())) {
            return completedFuture(true);
        }
        Set<String> asked = Set.copyOf(unconfirmed);
        return (asked.isEmpty() ? stages.report() : stages.freshReport()).thenCompose(report -> {
            learn(report, asked);
            boolean isNews = report.senders().entrySet().stream()
                    .anyMatch(sender ->
                            sender.getValue().through() > requireNonNull(byName.get(sender.getKey())).through);
            return !isNews
                    ? completedFuture(null)
                    : log.ends(partition)
                            .thenAccept(ends -> pending =
                                    new Pending(report, ends.first() > ends.last() ? Long.MIN_VALUE : ends.last()));
        });
    }

    boolean needsAReport() {
        return !unconfirmed.isEmpty();
    }

    private void learn(FirstStages.Report report, Set<String> asked) {
        unconfirmed.removeAll(asked);
        unconfirmed.removeAll(report.senders().keySet());
        report.senders().keySet().forEach(name -> byName.computeIfAbsent(name, unused -> new Sender()));
        byName.forEach(
                (name, sender) -> sender.counts = report.senders().containsKey(name) || unconfirmed.contains(name));
        reckon();
    }

    private Sender senderOf(Stamp stamp) {
        Sender sender = bySource.get(stamp.source());
        if (sender == null) {
            String name = stamp.sender();
            if (byName.putIfAbsent(name, new Sender()) == null) {
                unconfirmed.add(name);
                reckon();
            }
            sender = requireNonNull(byName.get(name));
            bySource.put(stamp.source(), sender);
        }
        return sender;
    }

    private static void raise(Sender sender, long through) {
        sender.through = Math.max(sender.through, through);
    }

    private void reckon() {
        time = byName.values().stream()
                .filter(sender -> sender.counts)
                .mapToLong(sender -> sender.through)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static long number(String text, int from, int to, long otherwise) {
        try {
            return Long.parseLong(text, from, to, 10);
        } catch (NumberFormatException foreign) {
            return otherwise;
        }
    }
}
