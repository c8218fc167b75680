package io.millrace.functions.internal;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.spi.Binding;

/** A bean by which an extension serves one kind of trigger. */
public interface TriggerProvider {
    /** The {@link Binding#kind()} that it serves. */
    String kind();

    /** It does no I/O. A bad setting throws {@link IllegalArgumentException}. */
    Trigger trigger(Binding binding, FunctionPolicy function, FunctionsConfig.Tuning tuning);

    /** Whether no instance on another machine could be reading it too, so that records may be kept in a local folder. */
    default boolean isLocal(Binding binding) {
        // On these platforms each instance has a folder of its own, which ends with it.
        return System.getenv("KUBERNETES_SERVICE_HOST") == null && System.getenv("CONTAINER_APP_NAME") == null;
    }
}
