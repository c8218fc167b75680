package io.millrace.host.internal.records;

import org.jspecify.annotations.Nullable;

/**
 * The one function that reads a consumer group, and where it began.
 *
 * @param partitions how many the hub had then; any beyond those start at their oldest event
 * @param startTime in Unix milliseconds, if the first partitions start at a time
 */
public record Reader(
        String app,
        String function,
        int partitions,
        @Nullable Long startTime) {
    /** As the {@code replaces} setting names it. */
    public String qualifiedName() {
        return app + "/" + function;
    }
}
