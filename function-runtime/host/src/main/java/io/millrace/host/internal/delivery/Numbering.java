package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.output.Parcel;
import io.millrace.host.internal.commit.Stamp;
import io.millrace.host.internal.trigger.NumberedSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives each of one lot's outputs to a log its target partition, and that target's next number. One thread uses it, once. */
final class Numbering {
    private static final class Counter {
        final String source;
        final String partition;
        long last;
        /** How many of the lot's outputs are still to be numbered. */
        int left;

        Counter(String source, String partition, long last) {
            this.partition = partition;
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

    /** The last output to each target also says {@code through}: that no later one has an earlier origin. */
    List<Parcel<?>> number(List<Outgoing.Output> outputs, long through) {
        List<@Nullable Counter> counters = new ArrayList<>(outputs.size());
        outputs.forEach(output -> counters.add(counterOf(output.parcel())));
        List<Parcel<?>> numbered = new ArrayList<>(outputs.size());
        for (int i = 0; i < outputs.size(); i++) {
            Outgoing.Output output = outputs.get(i);
            Counter counter = counters.get(i);
            numbered.add(
                    counter == null
                            ? output.parcel()
                            : number(
                                    output.parcel(),
                                    counter,
                                    --counter.left == 0
                                            ? output.origin() + "/" + through
                                            : Long.toString(output.origin())));
        }
        return numbered;
    }

    private static <T> Parcel<T> number(Parcel<T> parcel, Counter counter, String time) {
        NumberedSink<T> sink = (NumberedSink<T>) parcel.sink();
        return new Parcel<>(
                sink,
                sink.numbered(
                        parcel.item(), counter.partition, new Stamp(counter.source, ++counter.last).text(), time));
    }

    private <T> @Nullable Counter counterOf(Parcel<T> parcel) {
        if (!(parcel.sink() instanceof NumberedSink<T> sink)) {
            return null;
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
                    name -> new Counter(sender + "/" + target, targets.get(index), before.getOrDefault(name, 0L)));
            counters[index] = counter;
        }
        counter.left++;
        return counter;
    }

    /** The last number of every target so far. */
    Map<String, Long> numbers() {
        Map<String, Long> numbers = new TreeMap<>(before);
        byTarget.forEach((name, counter) -> numbers.put(name, counter.last));
        return numbers;
    }
}
