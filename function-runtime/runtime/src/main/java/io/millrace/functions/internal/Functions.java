package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Handler;
import io.quarkus.arc.Arc;
import jakarta.enterprise.invoke.Invoker;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The app's functions. It is a bean. */
public final class Functions {
    private final List<FunctionDescription> descriptions;
    private final Map<String, Invoker<Object, Object>> invokers;
    private final FunctionsConfig config;
    private final ClassLoader appLoader = Thread.currentThread().getContextClassLoader();

    Functions(
            List<FunctionDescription> descriptions,
            Map<String, Invoker<Object, Object>> invokers,
            FunctionsConfig config) {
        this.descriptions = descriptions;
        this.invokers = invokers;
        this.config = config;
    }

    /** The enabled functions with one kind of trigger. A bad setting throws, so call it at start. */
    public List<DeployedFunction> triggeredBy(String kind) {
        return descriptions.stream()
                .filter(function -> function.trigger().kind().equals(kind)
                        && tuning(function).enabled())
                .map(this::deploy)
                .toList();
    }

    public List<FunctionDescription> descriptions() {
        return descriptions;
    }

    /** Where user code runs. */
    public Executor threads() {
        return task -> {
            Thread thread = Thread.ofVirtual().name("millrace-function").unstarted(task);
            thread.setContextClassLoader(appLoader);
            thread.start();
        };
    }

    /** All that are switched on, in the order that they go around a call from the inside out. */
    public List<CallWrapper> wrappers() {
        return Stream.concat(
                        Stream.of(new LogContext()).filter(unused -> config.logContext()),
                        Arc.container().select(CallWrapper.class).stream())
                .toList();
    }

    private DeployedFunction deploy(FunctionDescription function) {
        ObjectMapper json = Arc.container().instance(ObjectMapper.class).get();
        Policies policies = new Policies(function, tuning(function));
        FunctionPolicy policy = policies.policy(json);
        List<CallWrapper> wrappers = wrappers();
        ProgrammingModel model = function.model().equals(FunctionDescription.BEAN_MODEL)
                ? new BeanModel(invokers)
                : Wiring.provider(ProgrammingModel.class, ProgrammingModel::name, function.model());
        Callable<Handler> create = model.prepare(new Wiring(function, policy, policies.gzip(), json, wrappers));
        Creation creation = new Creation(function.className());
        return new DeployedFunction(
                function.trigger(),
                tuning(function),
                policy,
                () -> {
                    Handler handler = creation.attempt(create);
                    for (CallWrapper wrapper : wrappers) {
                        handler = wrapper.around(function, handler);
                    }
                    return handler;
                },
                model.threads(threads()));
    }

    private FunctionsConfig.Tuning tuning(FunctionDescription function) {
        return requireNonNull(config.functions().get(function.name()));
    }

    /** Words a failure to create a function, and logs its stack trace the first time. */
    private static final class Creation {
        private final String className;
        private final AtomicBoolean traced = new AtomicBoolean();

        Creation(String className) {
            this.className = className;
        }

        Handler attempt(Callable<Handler> create) {
            try {
                return create.call();
            } catch (Exception | LinkageError failure) {
                if (!traced.getAndSet(true)) {
                    System.getLogger("io.millrace.function")
                            .log(Level.ERROR, "Creating " + className + " failed: " + Failures.trace(failure));
                }
                Throwable cause = requireNonNullElse(failure.getCause(), failure);
                throw new IllegalStateException(
                        "%s cannot be created, so no event is read. %s".formatted(className, Failures.describe(cause)),
                        failure);
            }
        }
    }
}
