package io.millrace.functions.internal;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.host.internal.trigger.Trigger;
import java.util.List;

/**
 * An enabled function whose settings have been checked. None of the app's code has run for that.
 *
 * @param triggers several are a join
 */
public record ConfiguredFunction(
        FunctionDescription description,
        FunctionsConfig.Tuning tuning,
        FunctionPolicy policy,
        List<Trigger> triggers,
        boolean isLocal) {
    /** The one whose partitions the function's instances share out. */
    public Trigger trigger() {
        return triggers.getFirst();
    }
}
