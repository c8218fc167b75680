package io.millrace.console.internal.overview;

import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.view.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows, as its JSON. Times are Unix milliseconds, and null means unknown.
 *
 * @param at when this was made
 * @param readAt when the store was last read
 * @param wanted the scaler's count, if one is heard from
 * @param history oldest first
 * @param decisions newest first
 */
public record Overview(
        String app,
        long at,
        @Nullable Long readAt,
        @Nullable Integer wanted,
        String reason,
        List<Status.Instance> instances,
        List<String> problems,
        List<FunctionPanel> functions,
        List<Point> history,
        List<Decision> decisions) {

    /** {@code readAt} is when the oldest of its trigger's figures was read. */
    public record FunctionPanel(
            Status.FunctionStatus status,
            List<String> inputs,
            List<PublishedFunction.Output> outputs,
            long readAt,
            @Nullable Double arriving,
            @Nullable Double handling) {}

    /** The whole app at one time. */
    public record Point(
            long time,
            @Nullable Long backlog,
            @Nullable Double arriving,
            @Nullable Double handling,
            @Nullable Integer wanted,
            @Nullable Integer running) {}

    public record Decision(long time, int instances, String reason) {}
}
