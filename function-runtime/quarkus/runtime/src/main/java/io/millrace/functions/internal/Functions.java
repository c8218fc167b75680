package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.host.internal.delivery.Envelope;
import io.millrace.spi.Binding;
import io.quarkus.arc.Arc;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.enterprise.invoke.Invoker;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The app's functions. It is a bean. */
public final class Functions {
    private final List<FunctionDescription> descriptions;
    private final Map<String, Invoker<Object, Object>> invokers;
    private final FunctionsConfig config;
    private final Optional<LoadedApp> loaded;
    private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
    private @Nullable BodyFormat format;

    Functions(
            List<FunctionDescription> descriptions,
            Optional<LoadedApp> loaded,
            Map<String, Invoker<Object, Object>> invokers,
            FunctionsConfig config) {
        this.descriptions = loaded.map(LoadedApp::functions).orElse(descriptions);
        this.loaded = loaded;
        this.invokers = invokers;
        this.config = config;
    }

    /** The enabled functions. A bad setting throws, so call it at start. */
    public List<ConfiguredFunction> configured() {
        return descriptions.stream()
                .filter(function -> tuning(function).enabled())
                .map(this::configure)
                .toList();
    }

    public List<FunctionDescription> descriptions() {
        return descriptions;
    }

    public Optional<LoadedApp> loaded() {
        return loaded;
    }

    /** Has the app's own classes. */
    public ClassLoader appLoader() {
        return loaded.map(LoadedApp::loader).orElse(contextLoader);
    }

    /** Where user code runs. */
    public Executor threads() {
        return task -> {
            Thread thread = Thread.ofVirtual().name("millrace-function").unstarted(task);
            thread.setContextClassLoader(contextLoader);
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

    /** Connects a function to its bindings. If it cannot be created later, that throws an error fit for an operator. */
    public PreparedFunction prepare(ConfiguredFunction configured) {
        FunctionDescription function = configured.description();
        List<CallWrapper> wrappers = wrappers();
        PreparedFunction bare = model(function)
                .prepareWhole(new Wiring(configured, policies(function).gzip(), format(), wrappers));
        Creation creation = new Creation(function.className());
        Callable<Handler> wrapped = () -> {
            Handler handler = creation.attempt(bare.handler());
            for (CallWrapper wrapper : wrappers) {
                handler = wrapper.around(configured, handler);
            }
            return handler;
        };
        return new PreparedFunction(wrapped, bare.sinks(), bare.state());
    }

    public Optional<Envelope.Opener> opener(FunctionDescription function) {
        return Split.parse(function.trigger().attribute("split"))
                .map(split -> split.opener(format(), policies(function).gzip()));
    }

    /** Where one function's calls begin. */
    public Executor threads(FunctionDescription function) {
        return model(function).threads(threads());
    }

    private ConfiguredFunction configure(FunctionDescription function) {
        Binding binding = AppSettings.resolve(function.trigger());
        TriggerProvider provider = Wiring.provider(TriggerProvider.class, TriggerProvider::kind, binding.kind());
        FunctionPolicy policy = policies(function).policy(format());
        return new ConfiguredFunction(
                function,
                tuning(function),
                policy,
                function.triggered().stream()
                        .map(part -> provider.trigger(AppSettings.resolve(part.trigger()), policy, tuning(function)))
                        .toList(),
                provider.isLocal(binding));
    }

    private Policies policies(FunctionDescription function) {
        return new Policies(function, tuning(function), appLoader());
    }

    private ProgrammingModel model(FunctionDescription function) {
        return function.model().equals(FunctionDescription.BEAN_MODEL)
                ? new BeanModel(invokers)
                : Wiring.provider(ProgrammingModel.class, ProgrammingModel::name, function.model());
    }

    private synchronized BodyFormat format() {
        if (format == null) {
            format = new BodyFormat(
                    json(),
                    Arc.container().select(ObjectMapperCustomizer.class).stream()
                            .sorted()
                            .toList());
        }
        return format;
    }

    private static ObjectMapper json() {
        return Arc.container().instance(ObjectMapper.class).get();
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
                throw new Problem.Refusal(className + " cannot be created, so no event is read.", failure);
            }
        }
    }
}
