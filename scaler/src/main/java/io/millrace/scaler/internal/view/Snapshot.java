package io.millrace.scaler.internal.view;

import io.millrace.scaler.internal.policy.Decision;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;

/**
 * All that the scaler shows, as of one round.
 *
 * @param wanted the leading scaler's count; empty rather than 0 while that is not known
 * @param history oldest first
 * @param decisions newest first
 */
public record Snapshot(
        String app,
        boolean leading,
        OptionalInt wanted,
        String reason,
        boolean probeUp,
        List<Figures> functions,
        List<Point> history,
        List<Logged> decisions) {
    public static final Snapshot STARTING = new Snapshot(
            "", false, OptionalInt.empty(), "The scaler has just started.", false, List.of(), List.of(), List.of());

    public record Figures(
            FunctionSample sample,
            double arriving,
            double completing,
            double capacity,
            long deadLetters,
            long expired) {}

    /** The whole app at one time. */
    public record Point(Instant time, long backlog, double arriving, double completing, int wanted, int running) {}

    public record Logged(Instant time, Decision decision) {}
}
