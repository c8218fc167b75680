package io.millrace.functions.internal.watch;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.host.internal.partition.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The meters of one partition's commits, state and timers. */
final class StateMeters {
    private final MeterRegistry registry;
    private final Tags tags;
    private final Supplier<Optional<Figures>> figures;

    StateMeters(MeterRegistry registry, Tags tags, Supplier<Optional<Figures>> figures) {
        this.registry = registry;
        this.tags = tags;
        this.figures = figures;
    }

    /** Registers those that a function can have. */
    List<Meter> register(FunctionDescription function) {
        List<Meter> meters = new ArrayList<>(List.of(
                counter(
                        "millrace.passed",
                        "Events that were passed over for their 'when' or their age",
                        Figures::passed),
                counter("millrace.copies", "Numbered events that were dropped as copies", Figures::copies),
                counter("millrace.missed", "Numbered events that never came", Figures::missed)));
        if (function.exactlyOnce()) {
            meters.add(FunctionTimer.builder(
                            "millrace.commits",
                            registry,
                            unused -> read(Figures::commits),
                            unused -> (double) read(now -> now.commitTime().toNanos()),
                            TimeUnit.NANOSECONDS)
                    .description("Commits, from their cut until the store has them")
                    .tags(tags)
                    .register(registry));
        }
        if (function.stateful().isPresent()) {
            meters.addAll(List.of(
                    gauge(
                            "millrace.state.size",
                            "bytes",
                            "What state takes on the heap",
                            now -> now.head().heapBytes()),
                    gauge(
                            "millrace.state.stored",
                            "bytes",
                            "What state takes in the store, without snapshots",
                            now -> now.head().storedBytes()),
                    gauge(
                            "millrace.state",
                            "keys",
                            "Keys that have state, timers or windows",
                            now -> now.head().keys()),
                    counter(
                            "millrace.timers.fired",
                            "Timers whose method has run",
                            now -> now.counts().timersFired()),
                    counter(
                            "millrace.windows.closed",
                            "Windows that have closed",
                            now -> now.counts().windowsClosed()),
                    counter(
                            "millrace.late.events",
                            "Events that came after their windows had closed",
                            now -> now.counts().lateEvents())));
        }
        return meters;
    }

    /** A meter holds its subject only weakly, so the subject is one that lasts. */
    private Meter counter(String name, String description, ToLongFunction<Figures> value) {
        return FunctionCounter.builder(name, registry, unused -> (double) read(value))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private Meter gauge(String name, String unit, String description, ToLongFunction<Figures> value) {
        return Gauge.builder(name, () -> read(value))
                .baseUnit(unit)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private long read(ToLongFunction<Figures> value) {
        return value.applyAsLong(figures.get().orElse(Figures.NONE));
    }
}
