package io.millrace.host.internal.commit;

import io.millrace.engine.internal.call.Mark;
import io.millrace.host.internal.records.Checkpoint;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A set of sequence numbers that mostly follow each other. They are added in rising order. */
public final class Runs {
    private final NavigableMap<Long, Long> lastByFirst = new TreeMap<>();

    /** Reads what {@link #edges} gave. */
    public static Runs of(List<Long> edges) {
        Runs runs = new Runs();
        for (int i = 0; i < edges.size(); i += 2) {
            runs.add(edges.get(i), edges.get(i + 1));
        }
        return runs;
    }

    /** Adds a greater number to {@link #edges}, which for many numbers in a row is cheaper than {@link #add}. */
    public static void append(List<Long> edges, long number) {
        if (!edges.isEmpty() && edges.getLast() + 1 == number) {
            edges.set(edges.size() - 1, number);
        } else {
            Collections.addAll(edges, number, number);
        }
    }

    /** The numbers that are in any of these {@link #edges}, which may overlap. */
    public static Runs union(Stream<List<Long>> sets) {
        NavigableMap<Long, Long> all = new TreeMap<>();
        sets.forEach(edges -> of(edges).lastByFirst.forEach((first, last) -> all.merge(first, last, Math::max)));
        Runs runs = new Runs();
        all.forEach((first, last) -> runs.add(
                runs.lastByFirst.isEmpty()
                        ? first
                        : Math.max(first, runs.lastByFirst.lastEntry().getValue() + 1),
                last));
        return runs;
    }

    /** The events that a checkpoint says are finished beyond its prefix. */
    public static Runs beyond(Checkpoint checkpoint) {
        Runs runs = new Runs();
        checkpoint.beyond().stream()
                .mapToLong(bit -> checkpoint.sequenceNumber() + 1 + bit)
                .forEach(number -> runs.add(number, number));
        return runs;
    }

    /** Does nothing if {@code last} is before {@code first}. */
    public void add(long first, long last) {
        if (first <= last) {
            var latest = lastByFirst.lastEntry();
            lastByFirst.put(latest != null && latest.getValue() + 1 == first ? latest.getKey() : first, last);
        }
    }

    /** Adds those of another's that are greater than {@code after}. */
    public Runs addAll(Runs other, long after) {
        other.lastByFirst.forEach((first, last) -> add(Math.max(first, after + 1), last));
        return this;
    }

    public boolean contains(long number) {
        var run = lastByFirst.isEmpty() ? null : lastByFirst.floorEntry(number);
        return run != null && number <= run.getValue();
    }

    /** The first and last number of each run. */
    public List<Long> edges() {
        return lastByFirst.entrySet().stream()
                .flatMap(run -> Stream.of(run.getKey(), run.getValue()))
                .toList();
    }

    /** As many as fit a checkpoint's {@code beyond}. */
    public BitSet bitsAfter(long prefixEnd) {
        BitSet bits = new BitSet();
        lastByFirst.forEach((first, last) -> bits.set(
                Math.clamp(first - prefixEnd - 1, 0, Mark.WINDOW), Math.clamp(last - prefixEnd, 0, Mark.WINDOW)));
        return bits;
    }
}
