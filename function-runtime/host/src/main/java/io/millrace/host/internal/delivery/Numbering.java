package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.output.Parcel;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.host.internal.trigger.NumberedSink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives each of one lot's outputs to a log its target partition, and that target's next number. One thread uses it, once. */
final class Numbering {
    private static final class Counter {
        final String source;
        long last;

        Counter(String source, long last) {
            this.source = source;
            this.last = last;
        }
    }

    private final String sender;
    private final int spread;
    private final Map<String, Long> before;
    private final Map<NumberedSink<?>, List<String>> partitions;
    private final Map<String, Counter> byTarget = new HashMap<>();
    private final Map<NumberedSink<?>, @Nullable Counter[]> bySink = new HashMap<>();

    /**
     * @param sender {@code app/function/partition/incarnation}
     * @param spread chooses the partition of the outputs that have no key
     */
    Numbering(String sender, int spread, Map<String, Long> before, Map<NumberedSink<?>, List<String>> partitions) {
        this.sender = sender;
        this.spread = spread;
        this.before = before;
        this.partitions = partitions;
    }

    <T> Parcel<T> number(Parcel<T> parcel) {
        if (!(parcel.sink() instanceof NumberedSink<T> sink)) {
            return parcel;
        }
        List<String> targets = requireNonNull(partitions.get(sink));
        int ofKey = sink.partitionOf(parcel.item(), targets.size());
        int index = ofKey < 0 ? Math.floorMod(spread, targets.size()) : ofKey;
        @Nullable Counter[] counters = bySink.computeIfAbsent(sink, unused -> new Counter[targets.size()]);
        Counter counter = counters[index];
        if (counter == null) {
            String target = Stamp.target(sink.hub(), targets.get(index));
            // Two namespaces may each have a hub of that name.
            counter = byTarget.computeIfAbsent(
                    sink.id() + "/" + targets.get(index),
                    name -> new Counter(sender + "/" + target, before.getOrDefault(name, 0L)));
            counters[index] = counter;
        }
        return new Parcel<>(
                sink,
                sink.numbered(parcel.item(), targets.get(index), new Stamp(counter.source, ++counter.last).text()));
    }

    /** The last number of every target so far. */
    Map<String, Long> numbers() {
        Map<String, Long> numbers = new TreeMap<>(before);
        byTarget.forEach((name, counter) -> numbers.put(name, counter.last));
        return numbers;
    }
}
