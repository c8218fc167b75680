package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Handler;
import io.millrace.engine.internal.Sink;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ArcContainer;
import io.quarkus.arc.ClientProxy;
import io.quarkus.arc.InjectableBean;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.invoke.Invoker;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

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

    /** Where user code runs. */
    public Executor threads() {
        return task -> {
            Thread thread = Thread.ofVirtual().name("millrace-function").unstarted(task);
            thread.setContextClassLoader(appLoader);
            thread.start();
        };
    }

    private DeployedFunction deploy(FunctionDescription function) {
        ArcContainer beans = Arc.container();
        ObjectMapper json = beans.instance(ObjectMapper.class).get();
        Policies policies = new Policies(function, tuning(function));
        FunctionPolicy policy = policies.policy(json);
        Map<Integer, Sink> sinks = new HashMap<>();
        function.outputs()
                .forEach((index, binding) -> sinks.put(
                        index,
                        beans.select(SinkProvider.class).stream()
                                .filter(provider -> provider.kind().equals(binding.kind()))
                                .findFirst()
                                .orElseThrow()
                                .sink(binding)));
        Creation creation = new Creation(function.className());
        return new DeployedFunction(
                function.trigger(),
                tuning(function),
                policy,
                () -> creation.attempt(() -> new BeanHandler(
                        instance(beans.bean(function.beanId())),
                        requireNonNull(invokers.get(function.name())),
                        function.parameterTypes().size(),
                        new InputReader(
                                function.input(),
                                Decoders.forType(bodyType(function), json),
                                policies.gzip(),
                                policy.retry()),
                        sinks,
                        json,
                        beans.requestContext())));
    }

    private FunctionsConfig.Tuning tuning(FunctionDescription function) {
        return requireNonNull(config.functions().get(function.name()));
    }

    private static Object instance(InjectableBean<Object> bean) {
        Object reference = Arc.container().instance(bean).get();
        if (bean.getScope().equals(ApplicationScoped.class)) {
            // Behind a proxy, the bean would be created by its first event, which would take the blame for a failure.
            ClientProxy.unwrap(reference);
        }
        return reference;
    }

    private Type bodyType(FunctionDescription function) throws ClassNotFoundException {
        Method method = Arrays.stream(
                        Class.forName(function.className(), false, appLoader).getDeclaredMethods())
                .filter(candidate ->
                        !candidate.isBridge() && candidate.getName().equals(function.methodName()))
                .filter(candidate -> Arrays.stream(candidate.getParameterTypes())
                        .map(Class::getName)
                        .toList()
                        .equals(function.parameterTypes()))
                .findFirst()
                .orElseThrow();
        Type type = method.getGenericParameterTypes()[function.input().index()];
        type = function.input().batch() ? argumentOf(type) : type;
        return function.input().withMetadata() ? argumentOf(type) : type;
    }

    private static Type argumentOf(Type generic) {
        Type argument = ((ParameterizedType) generic).getActualTypeArguments()[0];
        return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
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
