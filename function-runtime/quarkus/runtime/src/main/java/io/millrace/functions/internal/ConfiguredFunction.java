package io.millrace.functions.internal;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.host.internal.trigger.Trigger;

/** An enabled function whose settings have been checked. None of the app's code has run for that. */
public record ConfiguredFunction(
        FunctionDescription description,
        FunctionsConfig.Tuning tuning,
        FunctionPolicy policy,
        Trigger trigger,
        boolean isLocal) {}
