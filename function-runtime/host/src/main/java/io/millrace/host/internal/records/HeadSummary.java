package io.millrace.host.internal.records;

import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint says of its partition's {@link Head}, so that the scaler and the command line need not read that.
 *
 * @param wakeAt when its first timer or window is due, in Unix milliseconds; or null
 * @param unsent whether it holds outputs that may not have been sent
 * @param heapBytes what its state takes on an instance's heap
 */
public record HeadSummary(
        Commit.Mode mode, @Nullable Long wakeAt, boolean unsent, long keys, long heapBytes, long storedBytes) {
    public static HeadSummary of(Commit.Mode mode) {
        return new HeadSummary(mode, null, false, 0, 0, 0);
    }
}
