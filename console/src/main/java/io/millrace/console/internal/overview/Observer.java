package io.millrace.console.internal.overview;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.view.AppView;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.host.internal.view.PartitionView;
import io.millrace.host.internal.view.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the latest view of an app, and its recent past. One thread feeds it, and any may ask. Each {@code now} is on the feeder's steady clock. */
public final class Observer {
    private static final Duration HISTORY = Duration.ofMinutes(30);
    private static final int MAX_DECISIONS = 30;

    /** As for {@code millrace status}. */
    private static final Duration MAX_AGE = Duration.ofMinutes(5);

    /** Instances may take this long to start before their absence is a problem. */
    private static final Duration START_TIME = Duration.ofSeconds(45);

    private final Map<String, Traffic> traffic = new HashMap<>();
    private final Deque<Overview.Point> history = new ArrayDeque<>();
    private final Deque<Overview.Decision> decisions = new ArrayDeque<>();
    private AppView app = AppView.UNKNOWN;
    private Duration readAt = Duration.ZERO;
    private Optional<Instant> readTime = Optional.empty();
    private Optional<Steering> steering = Optional.empty();
    private Optional<Problem> blindness = Optional.empty();
    private @Nullable Duration shortSince;

    public synchronized void saw(AppView view, Optional<Steering> latest, Duration now, Instant time) {
        app = view;
        readAt = now;
        readTime = Optional.of(time);
        blindness = Optional.empty();
        latest.filter(next -> steering.filter(last ->
                                last.wanted() == next.wanted() && last.cause().equals(next.cause()))
                        .isEmpty())
                .ifPresent(next ->
                        decisions.addFirst(new Overview.Decision(time.toEpochMilli(), next.wanted(), next.reason())));
        if (decisions.size() > MAX_DECISIONS) {
            decisions.removeLast();
        }
        steering = latest;
        shortSince = latest.filter(next -> view.hosts().size() < next.wanted()).isPresent()
                ? requireNonNullElse(shortSince, now)
                : null;
        view.functions().forEach(function -> trafficOf(function).saw(function, now));
        boolean allSeen = !view.functions().isEmpty()
                && view.functions().stream()
                        .allMatch(function -> function.fault().isEmpty());
        add(new Overview.Point(
                time.toEpochMilli(),
                allSeen
                        ? view.functions().stream()
                                .mapToLong(function -> function.backlog().orElse(0L))
                                .sum()
                        : null,
                sum(Traffic::arriving),
                sum(Traffic::handling),
                latest.map(Steering::wanted).orElse(null),
                view.hosts().size()));
    }

    /** The last view stays, with its age, and the charts get a gap. */
    public synchronized void cannotSee(Problem why, Instant time) {
        blindness = Optional.of(why);
        add(new Overview.Point(time.toEpochMilli(), null, null, null, null, null));
    }

    public synchronized AppView view() {
        return app;
    }

    /** {@code wording} says how much of each problem may be shown. */
    public synchronized Overview overview(Instant time, Function<Problem, String> wording) {
        Status status = Status.of(app, MAX_AGE, wording);
        return new Overview(
                app.name(),
                time.toEpochMilli(),
                readTime.map(Instant::toEpochMilli).orElse(null),
                steering.map(Steering::wanted).orElse(null),
                steering.map(Steering::reason).orElse(""),
                status.instances(),
                Stream.concat(
                                Stream.concat(blindness.stream(), shortage().stream())
                                        .map(wording),
                                status.problems().stream())
                        .toList(),
                IntStream.range(0, app.functions().size())
                        .mapToObj(i ->
                                panel(app.functions().get(i), status.functions().get(i)))
                        .toList(),
                List.copyOf(history),
                List.copyOf(decisions));
    }

    private Optional<Problem> shortage() {
        boolean overdue = shortSince != null && readAt.minus(shortSince).compareTo(START_TIME) >= 0;
        return steering.flatMap(wish -> wish.trouble()
                .or(() -> Optional.of(Problem.of(
                                "The rest have not started. Look at their logs, or at 'kubectl describe pod'."))
                        .filter(unused -> overdue))
                .map(why -> why.after(app.hosts().size() + " of " + wish.wanted() + " running.")));
    }

    private Overview.FunctionPanel panel(FunctionView function, Status.FunctionStatus status) {
        Duration oldest = function.partitions().stream()
                .flatMap(partition -> partition.ends().stream())
                .map(PartitionView.Reading::at)
                .min(Comparator.naturalOrder())
                .orElse(readAt);
        return new Overview.FunctionPanel(
                status,
                Stream.concat(Stream.of(function.function()), function.function().joinedInputs().stream())
                        .map(PublishedFunction::source)
                        .toList(),
                function.function().outputs(),
                readTime.orElseThrow().minus(readAt.minus(oldest)).toEpochMilli(),
                trafficOf(function).arriving(),
                trafficOf(function).handling());
    }

    private Traffic trafficOf(FunctionView function) {
        return traffic.computeIfAbsent(function.name(), unused -> new Traffic());
    }

    private @Nullable Double sum(Function<Traffic, @Nullable Double> rate) {
        double sum = 0;
        for (FunctionView function : app.functions()) {
            Double each = rate.apply(trafficOf(function));
            if (each == null) {
                return null;
            }
            sum += each;
        }
        return app.functions().isEmpty() ? null : sum;
    }

    private void add(Overview.Point point) {
        history.add(point);
        history.removeIf(old -> point.time() - old.time() > HISTORY.toMillis());
    }
}
