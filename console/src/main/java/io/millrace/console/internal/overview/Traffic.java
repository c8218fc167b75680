package io.millrace.console.internal.overview;

import io.millrace.host.internal.view.FunctionView;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How many of a function's events have arrived and been handled in the last few seconds. Nothing older has any weight. */
final class Traffic {
    /** A whole number of hosts' reports and of our own rounds, so that the two do not beat against each other. */
    private static final Duration WINDOW = Duration.ofSeconds(6);

    private static final Duration JITTER = Duration.ofMillis(500);

    private record Totals(Duration at, long arrived, long handled) {}

    private final Deque<Totals> recent = new ArrayDeque<>();
    private Map<String, Long> handledByHost = Map.of();
    private long handled;

    void saw(FunctionView function, Duration now) {
        Map<String, Long> byHost = new HashMap<>();
        function.hosts()
                .forEach(host -> byHost.put(host.id(), function.workOf(host).events()));
        byHost.forEach((host, events) -> handled += Math.max(0, events - handledByHost.getOrDefault(host, 0L)));
        handledByHost = byHost;
        if (function.fault().isPresent()) {
            recent.clear();
            return;
        }
        long arrived = function.function().readsALog()
                ? function.partitions().stream()
                        .mapToLong(partition -> partition.last().orElse(-1L)
                                + partition.joined().events())
                        .sum()
                : handled + function.backlog().orElse(0L);
        recent.add(new Totals(now, arrived, handled));
        recent.removeIf(old -> now.minus(old.at()).compareTo(WINDOW.plus(JITTER)) > 0);
    }

    @Nullable
    Double arriving() {
        return perSecond(Totals::arrived);
    }

    @Nullable
    Double handling() {
        return perSecond(Totals::handled);
    }

    private @Nullable Double perSecond(ToLongFunction<Totals> total) {
        if (recent.size() < 2) {
            return null;
        }
        long events = Math.max(0, total.applyAsLong(recent.getLast()) - total.applyAsLong(recent.getFirst()));
        return events
                * 1000.0
                / Math.max(
                        1, recent.getLast().at().minus(recent.getFirst().at()).toMillis());
    }
}
