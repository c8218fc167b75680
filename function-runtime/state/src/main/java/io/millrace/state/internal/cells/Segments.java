package io.millrace.state.internal.cells;

import io.millrace.common.internal.Problem;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition's segments in the store. Its methods block. */
public record Segments(Store store, String folder) {
    /** A merge holds one part of each of its segments, so a small heap needs small parts. Large ones need fewer requests. */
    private static final int PART_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / 600, 128 << 10, 2 << 20);

    /** Says that a file of state is missing or damaged. */
    public static final class Unreadable extends IOException implements Problem.Explained {
        public Unreadable(String file, String how) {
            super("The state file %s %s. Restore it, or use 'millrace rewind' with --state restore or --state reset."
                    .formatted(file, how));
        }
    }

    /** Gives cells in order of key, and then null. */
    public interface Cursor {
        @Nullable
        Cell next() throws IOException;
    }

    public Segment write(String name, long from, long to, Cursor cells) throws IOException {
        int parts = 0;
        long bytes = 0;
        long count = 0;
        for (Cell cell = cells.next(); cell != null; parts++) {
            List<Cell> part = new ArrayList<>();
            for (long size = 0; cell != null && size < PART_BYTES; cell = cells.next()) {
                part.add(cell);
                size += cell.size();
            }
            String file = name + "." + parts;
            byte[] content = Part.write(file, part);
            if (store.create(folder + file, Map.of(), content).isEmpty()) {
                throw new IOException(folder + file + " exists already.");
            }
            bytes += content.length;
            count += part.stream().filter(Cell::isState).count();
        }
        return new Segment(name, from, to, parts, bytes, count);
    }

    public List<Cell> read(Segment segment, int part) throws IOException {
        String file = segment.fileName(part);
        try {
            return Part.read(
                    file, store.body(folder + file).orElseThrow(() -> new Unreadable(folder + file, "is missing")));
        } catch (BytesIn.Malformed damage) {
            throw new Unreadable(folder + file, "is damaged: " + damage.getMessage());
        }
    }

    /** The newest version of each cell, deleted or not. The segments come oldest first, and {@code newest} is newer than all. */
    public Cursor merged(List<Segment> segments, List<Cell> newest) {
        return new Merge(Stream.concat(segments.stream().map(this::cursor), Stream.of(over(newest)))
                .toList());
    }

    /** Sorts cells. Of those with one key, only the last stays. */
    public static List<Cell> newestOfEach(List<Cell> cells) {
        Cell[] sorted = cells.toArray(Cell[]::new);
        Arrays.sort(sorted, Cell.ORDER);
        List<Cell> newest = new ArrayList<>(sorted.length);
        for (int i = 0; i < sorted.length; i++) {
            if (i + 1 == sorted.length || !Arrays.equals(sorted[i].key(), sorted[i + 1].key())) {
                newest.add(sorted[i]);
            }
        }
        return newest;
    }

    public static Cursor over(List<Cell> cells) {
        Iterator<Cell> each = cells.iterator();
        return () -> each.hasNext() ? each.next() : null;
    }

    /** {@code change} gives null for a cell that is to be left out. */
    public static Cursor changing(Cursor cells, Function<Cell, @Nullable Cell> change) {
        return () -> {
            for (Cell cell = cells.next(); cell != null; cell = cells.next()) {
                Cell changed = change.apply(cell);
                if (changed != null) {
                    return changed;
                }
            }
            return null;
        };
    }

    private Cursor cursor(Segment segment) {
        return new Cursor() {
            private Iterator<Cell> part = Collections.emptyIterator();
            private int nextPart;

            @Override
            public @Nullable Cell next() throws IOException {
                while (!part.hasNext() && nextPart < segment.parts()) {
                    part = read(segment, nextPart++).iterator();
                }
                return part.hasNext() ? part.next() : null;
            }
        };
    }

    private static final class Merge implements Cursor {
        private record Front(Cell cell, int age) {}

        private final List<Cursor> sources;
        private final Queue<Front> fronts = new PriorityQueue<>(
                Comparator.comparing(Front::cell, Cell.ORDER).thenComparingInt(front -> -front.age()));
        private int started;

        Merge(List<Cursor> sources) {
            this.sources = sources;
        }

        @Override
        public @Nullable Cell next() throws IOException {
            while (started < sources.size()) {
                advance(started++);
            }
            Front newest = fronts.peek();
            while (newest != null
                    && !fronts.isEmpty()
                    && Arrays.equals(
                            fronts.element().cell().key(), newest.cell().key())) {
                advance(fronts.remove().age());
            }
            return newest == null ? null : newest.cell();
        }

        private void advance(int source) throws IOException {
            Cell cell = sources.get(source).next();
            if (cell != null) {
                fronts.add(new Front(cell, source));
            }
        }
    }
}
