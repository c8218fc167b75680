package io.millrace.state.internal.cells;

import java.util.List;
import java.util.OptionalLong;

/** Chooses segments to merge, so that they stay few, and a cell is rewritten only a few times however much state there is. */
public final class MergePolicy {
    /** A head has room for no more. A commit that would add another waits for a merge. */
    public static final int MAX_SEGMENTS = 48;

    private static final int LEAST = 6;
    private static final int MOST = 8;

    /** Below this, one segment costs as much to rewrite as another. */
    private static final long SMALL = 256 << 10;

    private static final long TOLERATED_WASTE = 32 << 20;

    private MergePolicy() {}

    /**
     * Gives some segments in a row, or none.
     *
     * @param segments those that are free to be merged, oldest first
     * @param liveCells how many cells the state has, if those are all of its segments
     */
    public static List<Segment> choose(List<Segment> segments, OptionalLong liveCells) {
        for (int end = segments.size(); end >= LEAST; end--) {
            int start = end - 1;
            long bytes = segments.get(start).bytes();
            while (start > 0
                    && end - start < MOST
                    && segments.get(start - 1).bytes() <= Math.max(SMALL, 1.5 * (double) bytes / (end - start))) {
                bytes += segments.get(--start).bytes();
            }
            if (end - start >= LEAST) {
                return segments.subList(start, end);
            }
        }
        boolean crowded = segments.size() >= MAX_SEGMENTS / 2;
        boolean wasteful = segments.size() > 1 && liveCells.isPresent() && isWasteful(segments, liveCells.getAsLong());
        return crowded || wasteful ? segments.subList(Math.max(0, segments.size() - MOST), segments.size()) : List.of();
    }

    private static boolean isWasteful(List<Segment> segments, long liveCells) {
        double bytes = (double) segments.stream().mapToLong(Segment::bytes).sum();
        double live = bytes
                * (double) liveCells
                / (double)
                        Math.max(1, segments.stream().mapToLong(Segment::cells).sum());
        return bytes - live > Math.max(live, TOLERATED_WASTE);
    }
}
