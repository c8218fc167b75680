package io.millrace.engine.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a function's outputs while later calls run: in order and one write at a time for each key, with all that queued
 * up meanwhile as the next batch.
 */
final class Outbox {
    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final int MAX_WRITES_IN_FLIGHT = 256;
    private static final Duration ANSWER_OVERDUE = Duration.ofMinutes(1);

    record Route(Sink sink, @Nullable String key) {}

    record Item(Route route, byte[] encoded) {}

    /** One call's outputs. */
    private static final class Shipment {
        final CallSource source;
        final Consumer<@Nullable Throwable> settled;
        int unsent;

        @Nullable
        Throwable refusal;

        boolean dropped;

        Shipment(CallSource source, int unsent, Consumer<@Nullable Throwable> settled) {
            this.source = source;
            this.unsent = unsent;
            this.settled = settled;
        }
    }

    private record Parcel(byte[] encoded, Shipment shipment) {}

    /** The outputs that wait for one route. It exists while there are any, and is either ready or busy. */
    private static final class Line {
        final Route route;
        final ArrayDeque<Parcel> parcels = new ArrayDeque<>(2);
        List<Parcel> inFlight = List.of();
        long sentAt;
        int maxBatch = Integer.MAX_VALUE;
        int failures;

        @Nullable
        String fault;

        Line(Route route) {
            this.route = route;
        }
    }

    private final Dispatcher dispatcher;
    private final Map<Route, Line> lines = new LinkedHashMap<>();
    private final Queue<Line> ready = new ArrayDeque<>();
    private int busyLines;
    private int failingLines;
    private boolean flushPosted;

    Outbox(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    static long cost(List<Item> items) {
        long bytes = 0;
        for (Item item : items) {
            bytes += item.encoded().length + Slot.OVERHEAD;
        }
        return bytes;
    }

    /** Queues a call's outputs. {@code settled} gets null once all are written, or else the reason one never can be. */
    void ship(CallSource source, List<Item> items, Consumer<@Nullable Throwable> settled) {
        Shipment shipment = new Shipment(source, items.size(), settled);
        for (Item item : items) {
            Line line = lines.get(item.route());
            if (line == null) {
                line = new Line(item.route());
                lines.put(item.route(), line);
                ready.add(line);
            }
            line.parcels.add(new Parcel(item.encoded(), shipment));
        }
        postFlush();
    }

    /** Drops a closed lane's unsent outputs, which its successor will make again. */
    void drop(CallSource source) {
        for (Line line : lines.values()) {
            line.parcels.removeIf(parcel -> parcel.shipment().source.equals(source));
            line.inFlight.forEach(parcel ->
                    parcel.shipment().dropped |= parcel.shipment().source.equals(source));
        }
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    Optional<String> fault(CallSource source) {
        for (Line line : lines.values()) {
            // Some sinks, such as Kafka's producer, try again for ever and say nothing.
            boolean overdue = !line.inFlight.isEmpty() && dispatcher.loop.hasElapsed(ANSWER_OVERDUE, line.sentAt);
            if ((overdue || line.fault != null)
                    && Stream.concat(line.inFlight.stream(), line.parcels.stream())
                            .anyMatch(parcel -> parcel.shipment().source.equals(source))) {
                return Optional.ofNullable(line.fault)
                        .or(() -> Optional.of("Outputs to %s have had no answer for over a minute, and are kept."
                                .formatted(line.route.sink())));
            }
        }
        return Optional.empty();
    }

    void postFlush() {
        if (!flushPosted && !ready.isEmpty()) {
            flushPosted = true;
            dispatcher.loop.execute(this::flush);
        }
    }

    private void flush() {
        List<Line> toWrite = new ArrayList<>();
        synchronized (dispatcher) {
            flushPosted = false;
            long now = dispatcher.loop.nanoTime();
            // A host that may have been replaced must not write behind its successor's back.
            while (!ready.isEmpty() && busyLines < MAX_WRITES_IN_FLIGHT && dispatcher.permitted()) {
                Line line = ready.remove();
                line.inFlight = nextBatch(line);
                line.sentAt = now;
                busyLines++;
                toWrite.add(line);
            }
        }
        for (Line line : toWrite) {
            List<byte[]> batch = line.inFlight.stream().map(Parcel::encoded).toList();
            CompletableFuture.<Void>completedFuture(null)
                    .thenCompose(unused -> batch.isEmpty()
                            ? completedFuture(null)
                            : line.route.sink().write(line.route.key(), batch))
                    .whenComplete((unused, failure) -> written(line, failure));
        }
    }

    private static List<Parcel> nextBatch(Line line) {
        List<Parcel> batch = new ArrayList<>();
        long bytesLeft = line.route.sink().batchBytes();
        while (!line.parcels.isEmpty() && batch.size() < line.maxBatch) {
            bytesLeft -= line.parcels.getFirst().encoded().length;
            if (bytesLeft < 0 && !batch.isEmpty()) {
                break;
            }
            batch.add(line.parcels.removeFirst());
        }
        return batch;
    }

    private void written(Line line, @Nullable Throwable wrapped) {
        Throwable failure = wrapped == null ? null : Failures.unwrap(wrapped);
        synchronized (dispatcher) {
            List<Parcel> batch = line.inFlight;
            line.inFlight = List.of();
            if (failure == null || (failure instanceof Sink.Refused && batch.size() == 1)) {
                recovered(line);
                batch.forEach(parcel -> settle(parcel.shipment(), failure));
                resume(line);
                return;
            }
            batch.reversed().stream()
                    .filter(parcel -> !parcel.shipment().dropped)
                    .forEach(line.parcels::addFirst);
            if (failure instanceof Sink.Refused) {
                line.maxBatch = batch.size() / 2;
                resume(line);
            } else {
                retryLater(line, failure);
            }
        }
    }

    private static void settle(Shipment shipment, @Nullable Throwable refusal) {
        if (refusal != null) {
            shipment.refusal = refusal;
        }
        if (--shipment.unsent == 0) {
            shipment.settled.accept(shipment.refusal);
        }
    }

    /** The line stays busy while it waits, which also limits how many writes a struggling sink gets. */
    private void retryLater(Line line, Throwable failure) {
        String fault = "Outputs to %s are kept, and sent again until they succeed. %s"
                .formatted(line.route.sink(), Failures.message(failure));
        if (line.fault == null && failingLines++ == 0) {
            dispatcher.loop.execute(() -> LOG.log(Level.WARNING, dispatcher.policy.name() + ": " + fault));
        }
        line.fault = fault;
        dispatcher.loop.schedule(Backoff.INFRASTRUCTURE.after(++line.failures, dispatcher.random), () -> {
            synchronized (dispatcher) {
                resume(line);
            }
        });
    }

    private void recovered(Line line) {
        failingLines -= line.fault == null ? 0 : 1;
        line.fault = null;
        line.failures = 0;
        line.maxBatch = Integer.MAX_VALUE;
    }

    private void resume(Line line) {
        busyLines--;
        if (line.parcels.isEmpty()) {
            recovered(line);
            lines.remove(line.route);
        } else {
            ready.add(line);
        }
        postFlush();
        dispatcher.wake();
    }
}
