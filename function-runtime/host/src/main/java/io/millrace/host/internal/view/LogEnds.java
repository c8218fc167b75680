package io.millrace.host.internal.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.PartitionedLog.Ends;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import io.millrace.host.internal.view.FunctionView.Fault;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one log's partition ends as fresh as its quota of reads allows. A log that hangs holds its caller up only briefly. */
final class LogEnds {
    private static final Duration LAYOUT_INTERVAL = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration OVERDUE = Duration.ofSeconds(5);

    /** Older than any live host's latest report. */
    private static final Duration REPORT_AGE = Duration.ofSeconds(4);

    private static final int READINGS_KEPT = 5;

    private record Answer(Layout layout, Map<String, Ends> ends) {}

    private record Past(Ends ends, Duration at) {}

    private final PartitionedLog log;
    private final Executor loop;
    private final Watches watches;

    /** Newest first. */
    private final Map<String, List<Past>> readings = new HashMap<>();

    private Optional<Layout> layout = Optional.empty();
    private Duration layoutDueAt = Duration.ZERO;
    private @Nullable CompletableFuture<Answer> asked;
    private Duration askedAt = Duration.ofDays(-1);
    private Optional<Fault> fault = Optional.empty();

    LogEnds(PartitionedLog log, Executor loop) {
        this.log = log;
        this.loop = loop;
        this.watches = new Watches(log, loop);
    }

    /** While nobody reads a log that is too large to be asked about in one go, links tell which partitions to ask about first. */
    void watch(boolean unread) {
        if (unread && readings.size() >= 2 * log.readsPerSecond()) {
            Map<String, Ends> known = new HashMap<>();
            readings.forEach((id, past) -> known.put(id, past.getFirst().ends()));
            watches.keep(known);
        } else {
            watches.closeAll();
        }
    }

    /** Asks for the partitions that were read longest ago, unless it is still waiting for the last ones. */
    void ask(Duration now) {
        if (asked != null) {
            return;
        }
        boolean withLayout = layout.isEmpty() || now.compareTo(layoutDueAt) >= 0;
        long reads = Math.clamp(
                now.minus(askedAt).toMillis() * log.readsPerSecond() / 1000 - (withLayout ? 1 : 0),
                0,
                2L * log.readsPerSecond() - 1);
        Map<String, Duration> readAt = new HashMap<>();
        readings.forEach((id, past) -> readAt.put(id, past.getFirst().at().minusHours(watches.sawAnEvent(id) ? 1 : 0)));
        Optional<Layout> known = layout;
        askedAt = now;
        layoutDueAt = withLayout ? now.plus(LAYOUT_INTERVAL) : layoutDueAt;
        asked = completedFuture(true)
                .thenComposeAsync(unused -> withLayout ? log.layout() : completedFuture(known.orElseThrow()), loop)
                .thenCompose(latest -> read(
                        latest,
                        latest.partitions().stream()
                                .sorted(Comparator.comparing(id -> readAt.getOrDefault(id, Duration.ofDays(-1))))
                                .limit(reads)
                                .toList()));
    }

    /** Waits a moment for what was asked. */
    void collect(Duration now) throws InterruptedException {
        if (asked == null) {
            return;
        }
        try {
            take(asked.get(now.equals(askedAt) ? PATIENCE.toMillis() : 0, TimeUnit.MILLISECONDS));
            asked = null;
            fault = Optional.empty();
        } catch (ExecutionException failure) {
            asked = null;
            layoutDueAt = now;
            fault = Optional.of(new Fault(
                    Problem.of(failure),
                    log.isGone(Failures.unwrap(failure)) ? Fault.Kind.GONE : Fault.Kind.UNREACHABLE));
        } catch (TimeoutException late) {
            if (now.minus(askedAt).compareTo(OVERDUE) >= 0) {
                fault = Optional.of(new Fault(
                        Problem.of("The hub '%s' has not answered for %d s."
                                .formatted(log.group().hub(), now.minus(askedAt).toSeconds())),
                        Fault.Kind.UNREACHABLE));
            }
        }
    }

    Optional<Layout> layout() {
        return layout;
    }

    Optional<Fault> fault() {
        boolean complete = layout.filter(known -> readings.keySet().containsAll(known.partitions()))
                .isPresent();
        return fault.or(() -> complete
                ? Optional.empty()
                : Optional.of(new Fault(
                        Problem.of("The partitions of '%s' are still being read, as fast as the service's quota allows."
                                .formatted(log.group().hub())),
                        Fault.Kind.UNREAD)));
    }

    Optional<PartitionView.Reading> reading(String partition, Duration now) {
        return Optional.ofNullable(readings.get(partition))
                .map(past -> new PartitionView.Reading(
                        past.getFirst().ends().first(),
                        past.getFirst().ends().last(),
                        past.getFirst().at(),
                        past.stream()
                                .filter(old -> now.minus(old.at()).compareTo(REPORT_AGE) >= 0)
                                .mapToLong(old -> old.ends().last())
                                .findFirst()
                                .orElse(-1)));
    }

    private CompletableFuture<Answer> read(Layout of, List<String> partitions) {
        Map<String, Ends> ends = new ConcurrentHashMap<>();
        return CompletableFuture.allOf(partitions.stream()
                        .map(id -> log.ends(id).thenAccept(found -> ends.put(id, found)))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> new Answer(of, ends));
    }

    private void take(Answer answer) {
        if (layout.filter(known -> !known.createdAt().equals(answer.layout().createdAt()))
                .isPresent()) {
            readings.clear();
        }
        layout = Optional.of(answer.layout());
        answer.ends().forEach((id, ends) -> {
            watches.wasRead(id);
            List<Past> earlier = readings.getOrDefault(id, List.of());
            if (!earlier.isEmpty() && ends.last() < earlier.getFirst().ends().last()) {
                // The log may have been recreated.
                layoutDueAt = askedAt;
            }
            readings.put(
                    id,
                    Stream.concat(Stream.of(new Past(ends, askedAt)), earlier.stream())
                            .limit(READINGS_KEPT)
                            .toList());
        });
    }
}
