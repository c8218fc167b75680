package io.millrace.engine.internal.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.spi.Sink;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outputs that wait for one sink. Each route has one write at a time, with all that queued up meanwhile as the next. */
final class SinkQueue<T> {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final int MAX_WRITES = 256;
    private static final Duration ANSWER_OVERDUE = Duration.ofSeconds(45);
    private static final Duration KEPT_IDLE_FOR = Duration.ofMinutes(10);

    /** It exists while it has outputs, and is then either ready or busy. */
    private final class Route {
        final Object name;
        final ArrayDeque<Parcel<T>> waiting = new ArrayDeque<>(2);
        List<Parcel<T>> inFlight = List.of();
        long sentAt;
        int failures;

        @Nullable
        Problem problem;

        Route(Object name) {
            this.name = name;
        }
    }

    final Sink<T> sink;

    private final Loop loop;
    private final RandomGenerator random;
    private final Consumer<Parcel<?>> settle;
    private final Runnable changed;
    private final Map<Object, Route> routes = new HashMap<>();
    private final Queue<Route> ready = new ArrayDeque<>();

    /** Those with a write under way, or waiting to try one again, which also limits what a struggling sink gets. */
    private final Set<Route> busy = new LinkedHashSet<>();

    private final Refusals<T> refusals = new Refusals<>();
    private boolean retryOfRefusedPlanned;
    private long usedAt;

    SinkQueue(Sink<T> sink, Loop loop, RandomGenerator random, Consumer<Parcel<?>> settle, Runnable changed) {
        this.sink = sink;
        this.loop = loop;
        this.random = random;
        this.settle = settle;
        this.changed = changed;
        this.usedAt = loop.nanoTime();
    }

    void add(Parcel<T> parcel) {
        routeOf(parcel).waiting.addLast(parcel);
    }

    /** Starts every write that can start. */
    void write() {
        for (int left = ready.size(); left > 0 && busy.size() < MAX_WRITES; left--) {
            Route route = ready.remove();
            route.inFlight = nextBatch(route);
            if (!route.inFlight.isEmpty()) {
                start(route);
            } else if (route.waiting.isEmpty()) {
                routes.remove(route.name);
            } else {
                ready.add(route);
            }
        }
    }

    /** A function may name a new hub or queue for each event. */
    boolean isForgettable() {
        return routes.isEmpty() && refusals.isEmpty() && loop.hasElapsed(KEPT_IDLE_FOR, usedAt);
    }

    Optional<Problem> problem(Origin origin) {
        for (Route route : busy) {
            // Some sinks, such as Kafka's producer, try again for ever and say nothing.
            boolean overdue = !route.inFlight.isEmpty() && loop.hasElapsed(ANSWER_OVERDUE, route.sentAt);
            if ((overdue || route.problem != null)
                    && Stream.concat(route.inFlight.stream(), route.waiting.stream())
                            .anyMatch(parcel -> parcel.origin().equals(origin))) {
                return Optional.of(requireNonNullElse(
                        route.problem,
                        Problem.of("Outputs to %s have had no answer for %d s, and are kept."
                                .formatted(sink, ANSWER_OVERDUE.toSeconds()))));
            }
        }
        return refusals.reason(origin)
                .map(reason -> new Problem(
                        "Every output to %s is refused, so they are held as for a bad deploy. Roll back if it is one."
                                .formatted(sink),
                        Failures.oneLine(reason)));
    }

    private Route routeOf(Parcel<T> parcel) {
        Route route = routes.get(parcel.route);
        if (route == null) {
            route = new Route(parcel.route);
            routes.put(parcel.route, route);
            ready.add(route);
        }
        return route;
    }

    private List<Parcel<T>> nextBatch(Route route) {
        List<Parcel<T>> batch = new ArrayList<>(Math.min(route.waiting.size(), sink.maxItems()));
        long bytesLeft = sink.maxBytes();
        Origin allowed = null;
        while (!route.waiting.isEmpty() && batch.size() < sink.maxItems()) {
            Parcel<T> next = route.waiting.getFirst();
            if (next.origin().isClosed()) {
                route.waiting.removeFirst();
                continue;
            }
            bytesLeft -= next.weight;
            if ((bytesLeft < 0 && !batch.isEmpty())
                    || (!next.origin().equals(allowed) && !next.origin().mayWrite())) {
                break;
            }
            allowed = next.origin();
            batch.add(route.waiting.removeFirst());
            if (next.refusal != null) {
                // Alone, so that nothing later overtakes those that were refused after it.
                break;
            }
        }
        return batch;
    }

    private void start(Route route) {
        busy.add(route);
        usedAt = loop.nanoTime();
        route.sentAt = usedAt;
        List<T> items = new ArrayList<>(route.inFlight.size());
        route.inFlight.forEach(parcel -> items.add(parcel.item));
        completedFuture(items)
                .thenCompose(sink::write)
                .whenComplete((answers, failure) -> loop.execute(() -> answered(
                        route,
                        failure == null && answers.size() == items.size()
                                ? answers
                                : Sink.forAll(
                                        items,
                                        new Sink.Answer.Failed(requireNonNullElseGet(
                                                failure,
                                                () -> new IllegalStateException(
                                                        "The sink did not answer for each item.")))))));
    }

    private void answered(Route route, List<Sink.Answer> answers) {
        List<Parcel<T>> batch = route.inFlight;
        route.inFlight = List.of();
        List<Parcel<T>> again = new ArrayList<>();
        Throwable failure = null;
        for (int i = 0; i < batch.size(); i++) {
            Parcel<T> parcel = batch.get(i);
            switch (answers.get(i)) {
                case Sink.Answer.Written written -> {
                    again.addAll(refusals.written(parcel, settle));
                    settle.accept(parcel);
                }
                case Sink.Answer.Refused refused -> refusals.refused(parcel, refused.reason(), settle);
                case Sink.Answer.Failed failed -> {
                    again.add(parcel);
                    failure = failed.cause();
                }
            }
        }
        putBack(again);
        planRetryOfRefused();
        if (failure == null) {
            route.failures = 0;
            route.problem = null;
            resume(route);
        } else {
            retryLater(route, failure);
        }
    }

    private void putBack(List<Parcel<T>> parcels) {
        parcels.reversed().forEach(parcel -> routeOf(parcel).waiting.addFirst(parcel));
    }

    private void retryLater(Route route, Throwable failure) {
        Problem problem =
                Problem.of(failure).after("Outputs to " + sink + " are kept, and sent again until they succeed.");
        if (busy.stream().allMatch(other -> other.problem == null)) {
            LOG.log(Level.WARNING, problem.text());
        }
        route.problem = problem;
        loop.schedule(Backoff.INFRASTRUCTURE.after(++route.failures, random), () -> resume(route));
        changed.run();
    }

    /** A sink that refuses everything may be mended, and then the oldest must be the first that it takes. */
    private void planRetryOfRefused() {
        if (!refusals.isEmpty() && !retryOfRefusedPlanned) {
            retryOfRefusedPlanned = true;
            loop.schedule(Backoff.INFRASTRUCTURE.longest(), () -> {
                retryOfRefusedPlanned = false;
                putBack(refusals.takeOldest());
                changed.run();
            });
        }
    }

    private void resume(Route route) {
        busy.remove(route);
        if (route.waiting.isEmpty()) {
            routes.remove(route.name);
        } else {
            ready.add(route);
        }
        changed.run();
    }
}
