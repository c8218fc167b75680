package io.millrace.functions.internal;

import io.quarkus.arc.Arc;
import io.quarkus.runtime.RuntimeValue;
import io.quarkus.runtime.annotations.Recorder;
import jakarta.enterprise.invoke.Invoker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Carries what the build found to run time. */
@Recorder
public class FunctionsRecorder {
    private final RuntimeValue<FunctionsConfig> config;

    public FunctionsRecorder(RuntimeValue<FunctionsConfig> config) {
        this.config = config;
    }

    public Supplier<Functions> functions(
            List<FunctionDescription> descriptions, Map<String, RuntimeValue<Invoker<Object, Object>>> invokers) {
        Map<String, Invoker<Object, Object>> byName = new HashMap<>();
        invokers.forEach((name, invoker) -> byName.put(name, invoker.getValue()));
        Functions functions = new Functions(
                descriptions,
                Optional.ofNullable(Arc.container().instance(LoadedApp.class).get()),
                byName,
                config.getValue());
        return () -> functions;
    }
}
