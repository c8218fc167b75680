package io.millrace.functions.internal;

import io.millrace.engine.internal.Failures;
import io.quarkus.runtime.RuntimeValue;
import io.quarkus.runtime.annotations.Recorder;
import jakarta.enterprise.invoke.Invoker;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;

/** Carries what the build found into the running app. */
@Recorder
public class FunctionsRecorder {
    private final RuntimeValue<FunctionsConfig> config;

    public FunctionsRecorder(RuntimeValue<FunctionsConfig> config) {
        this.config = config;
    }

    public Supplier<Functions> functions(
            List<FunctionDescription> descriptions, Map<String, RuntimeValue<Invoker<Object, Object>>> invokers) {
        List<String> names =
                descriptions.stream().map(FunctionDescription::name).toList();
        StraySettings.find(ConfigProvider.getConfig().getPropertyNames(), names)
                .forEach(setting -> System.getLogger("io.millrace.function")
                        .log(
                                Level.WARNING,
                                "%s matches no function's setting, so it has no effect. The functions are: %s."
                                        .formatted(Failures.oneLine(setting), String.join(", ", names))));
        Map<String, Invoker<Object, Object>> byName = new HashMap<>();
        invokers.forEach((name, invoker) -> byName.put(name, invoker.getValue()));
        return () -> new Functions(descriptions, byName, config.getValue());
    }
}
