package io.millrace.azure.internal;

import static java.util.stream.Collectors.joining;

import com.microsoft.azure.functions.spi.inject.FunctionInstanceInjector;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.ProgrammingModel;
import io.millrace.functions.internal.Wiring;
import io.millrace.spi.Binding;
import jakarta.inject.Singleton;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Prepares the functions that have {@code @FunctionName}. */
@Singleton
public class AzureModel implements ProgrammingModel {
    public static final String NAME = "azure-functions";

    /** The kind of an input that is a {@code @BindingName}. */
    public static final String METADATA = "metadata";

    private final Targets targets;
    private @Nullable FunctionInstanceInjector injector;

    AzureModel(Targets targets) {
        this.targets = targets;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Callable<Handler> prepare(Wiring wiring) {
        FunctionDescription function = wiring.function();
        Binding trigger = function.trigger();
        Method method = function.method();
        method.setAccessible(true);
        Type[] types = method.getGenericParameterTypes();
        boolean many = function.input().batch();
        TriggerMetadata metadata =
                new TriggerMetadata(wiring.configured().trigger().group());
        String name = trigger.attribute("functionName");
        Expressions expressions = new Expressions(name, metadata);

        Map<Integer, AzureHandler.Input> inputs = new HashMap<>();
        function.inputs()
                .forEach((index, binding) -> inputs.put(
                        index,
                        binding.kind().equals(METADATA)
                                ? metadata.parameter(binding.attribute("value"), types[index], many)::apply
                                : blob(targets.origin(AppSettings.resolve(binding), expressions), types[index])));
        Map<Integer, Targets.Destination> outputs = new TreeMap<>();
        function.outputs()
                .forEach((index, binding) ->
                        outputs.put(index, targets.destination(AppSettings.resolve(binding), expressions, wiring)));
        Bodies bodies = new Bodies(types[function.input().index()], many, trigger.attribute("dataType"));
        int attempts = wiring.configured().policy().retry().maxAttempts();
        var shared = new CallContext.Shared(
                name,
                Logger.getLogger("Function." + name),
                attempts == RetryPolicy.UNLIMITED ? -1 : attempts - 1,
                wiring);
        return () ->
                new AzureHandler(method, instances(method), function.input().index(), bodies, inputs, outputs, shared);
    }

    private static AzureHandler.Input blob(Targets.Origin origin, Type type) {
        Shape shape = Shape.of(type);
        Bodies.Reader reader = Bodies.reader(shape.type());
        return events -> {
            byte[] content = origin.read(events.getFirst());
            return shape.wrap(content == null ? null : reader.read(content));
        };
    }

    /** A new object for each call, unless the app has an injector. The class is initialised now, so that no event takes the blame. */
    private Callable<@Nullable Object> instances(Method method) throws ReflectiveOperationException {
        Class<?> type = Class.forName(
                method.getDeclaringClass().getName(),
                true,
                method.getDeclaringClass().getClassLoader());
        if (Modifier.isStatic(method.getModifiers())) {
            return () -> null;
        }
        FunctionInstanceInjector own = injector(type.getClassLoader());
        if (own != null) {
            return () -> own.getInstance(type);
        }
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor::newInstance;
    }

    private synchronized @Nullable FunctionInstanceInjector injector(ClassLoader loader) {
        if (injector == null) {
            var found = ServiceLoader.load(FunctionInstanceInjector.class, loader).stream()
                    .toList();
            if (found.size() > 1) {
                throw new IllegalStateException("The app has several FunctionInstanceInjectors: %s. Keep one."
                        .formatted(found.stream()
                                .map(provider -> provider.type().getName())
                                .collect(joining(", "))));
            }
            injector = found.isEmpty() ? null : found.getFirst().get();
        }
        return injector;
    }
}
