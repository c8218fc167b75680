package io.millrace.scaler.internal.view;

import io.millrace.scaler.internal.policy.Sample;
import java.util.List;
import java.util.OptionalInt;

/**
 * The scaler's figures as of one round.
 *
 * @param wanted the leading scaler's count; empty rather than 0 while that is not known
 */
public record Snapshot(
        String app, boolean leading, OptionalInt wanted, String reason, boolean probeUp, List<Figures> functions) {
    public static final Snapshot STARTING =
            new Snapshot("", false, OptionalInt.empty(), "The scaler has just started.", false, List.of());

    public record Figures(
            Sample.FunctionSample sample,
            double arriving,
            double completing,
            double capacity,
            long deadLetters,
            long expired) {}
}
