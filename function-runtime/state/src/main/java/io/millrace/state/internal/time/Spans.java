package io.millrace.state.internal.time;

import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import java.util.Arrays;

/** Stretches of time, each with its start and without its end. It never changes. */
public final class Spans {
    public static final Spans NONE = new Spans(new long[0]);

    /** Starts and ends in turn, rising. */
    private final long[] edges;

    private Spans(long[] edges) {
        this.edges = edges;
    }

    public boolean isEmpty() {
        return edges.length == 0;
    }

    public int count() {
        return edges.length / 2;
    }

    public boolean overlaps(long start, long end) {
        int next = edgesUpTo(start);
        return start < end && (next % 2 == 1 || (next < edges.length && edges[next] < end));
    }

    /** With more than {@code most} spans, the two that are closest become one, and so take in the time between them. */
    public Spans plus(long start, long end, int most) {
        // An edge that touches the new span goes, so that neighbours join.
        int before = edgesUpTo(start - 1);
        int after = edgesUpTo(end);
        long[] joined = new long[before + (1 - before % 2) + (1 - after % 2) + edges.length - after];
        System.arraycopy(edges, 0, joined, 0, before);
        int at = before;
        if (before % 2 == 0) {
            joined[at++] = start;
        }
        if (after % 2 == 0) {
            joined[at++] = end;
        }
        System.arraycopy(edges, after, joined, at, edges.length - after);
        Spans all = new Spans(joined);
        return all.count() > most ? all.withoutSmallestGap() : all;
    }

    public Spans plus(Spans other, int most) {
        Spans all = this;
        for (int i = 0; i < other.edges.length; i += 2) {
            all = all.plus(other.edges[i], other.edges[i + 1], most);
        }
        return all;
    }

    public void writeTo(BytesOut out) {
        out.number(count());
        for (int i = 0; i < edges.length; i++) {
            out.number(edges[i] - (i == 0 ? 0 : edges[i - 1]));
        }
    }

    public static Spans read(BytesIn in) {
        long[] edges = new long[2 * in.count()];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = in.number() + (i == 0 ? 0 : edges[i - 1]);
        }
        return edges.length == 0 ? NONE : new Spans(edges);
    }

    private Spans withoutSmallestGap() {
        int smallest = 1;
        for (int end = 3; end < edges.length - 1; end += 2) {
            smallest = edges[end + 1] - edges[end] < edges[smallest + 1] - edges[smallest] ? end : smallest;
        }
        return plus(edges[smallest], edges[smallest + 1], Integer.MAX_VALUE);
    }

    private int edgesUpTo(long time) {
        int found = Arrays.binarySearch(edges, time);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
