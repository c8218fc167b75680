package io.millrace.host.internal.partition;

import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.state.internal.keys.Keys;
import java.time.Duration;
import java.util.Map;

/**
 * What a partition's owner knows beyond its position. The counts are since it took the partition.
 *
 * @param copies numbered events that it has dropped
 * @param missed numbered events that never came, in all of the partition's life
 * @param passed events that the function's filter has kept from it
 * @param joined for a join, the end of the finished prefix in each further log, by {@link Group#place}
 * @param busy whether outputs are still to be committed or sent, or timers and windows are due
 */
public record Figures(
        HeadSummary head,
        long commits,
        Duration commitTime,
        Keys.Counts counts,
        long copies,
        long missed,
        long passed,
        Map<String, Long> joined,
        boolean busy) {
    public static final Figures NONE = ofReader(0, 0, 0);

    public static Figures ofReader(long copies, long missed, long passed) {
        return new Figures(
                HeadSummary.of(Commit.Mode.MARKS),
                0,
                Duration.ZERO,
                new Keys.Counts(0, 0, 0),
                copies,
                missed,
                passed,
                Map.of(),
                false);
    }
}
