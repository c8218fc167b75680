package io.millrace.host.internal.records;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint says of its partition's {@link Head}, so that the scaler, the command line and a second stage need not read that.
 * Times are Unix milliseconds.
 *
 * @param wakeAt when its first timer or window is due, or null
 * @param unsent whether it holds outputs that may not have been sent
 * @param heapBytes what its state takes on an instance's heap
 * @param joined for a join, the end of the finished prefix in each further log, by {@link Group#place}
 */
public record HeadSummary(
        Commit.Mode mode,
        @Nullable Long wakeAt,
        boolean unsent,
        long keys,
        long heapBytes,
        long storedBytes,
        @Nullable Sent sent,
        @JsonInclude(NON_EMPTY) Map<String, Long> joined) {
    /** All outputs whose origin is before {@code through} had been sent when the store's clock read {@code by}. */
    public record Sent(long through, long by) {}

    public HeadSummary {
        joined = requireNonNullElse(joined, Map.of());
    }

    public static HeadSummary of(Commit.Mode mode) {
        return new HeadSummary(mode, null, false, 0, 0, 0, null, Map.of());
    }
}
