package io.millrace.azure.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.microsoft.azure.functions.spi.inject.FunctionInstanceInjector;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.azure.internal.http.BadRequest;
import io.millrace.azure.internal.http.HttpEvent;
import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.ProgrammingModel;
import io.millrace.functions.internal.Wiring;
import io.millrace.host.internal.records.TimerState;
import io.millrace.spi.Binding;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Prepares the functions that have {@code @FunctionName}. */
@Singleton
public class AzureModel implements ProgrammingModel {
    public static final String NAME = "azure-functions";

    /** The kind of an input that is a {@code @BindingName}. */
    public static final String METADATA = "metadata";

    private final Targets targets;
    private final ClassLoader loader;
    private final Json json;
    private @Nullable FunctionInstanceInjector injector;

    AzureModel(Targets targets, Functions functions, Instance<AppJson> appsOwn) {
        this.targets = targets;
        this.loader = functions.appLoader();
        this.json = new Json(appsOwn.isResolvable() ? appsOwn.get() : GsonJson.OURS);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Callable<Handler> prepare(Wiring wiring) {
        FunctionDescription function = wiring.function();
        Binding trigger = function.trigger();
        Method method = function.method(loader);
        method.setAccessible(true);
        Type[] types = method.getGenericParameterTypes();
        boolean many = function.input().batch();
        TriggerMetadata metadata = new TriggerMetadata(json, wiring.configured().trigger());
        String name = trigger.attribute("functionName");
        Expressions expressions = new Expressions(name, metadata);

        Map<Integer, AzureHandler.Input> inputs = new HashMap<>();
        function.inputs()
                .forEach((index, binding) -> inputs.put(
                        index,
                        binding.kind().equals(METADATA)
                                ? named(metadata, binding.attribute("value"), types[index], many)
                                : stored(targets.origin(AppSettings.resolve(binding), expressions), types[index])));
        Map<Integer, Targets.Destination> outputs = new TreeMap<>();
        function.outputs()
                .forEach((index, binding) -> outputs.put(
                        index,
                        targets.destination(
                                AppSettings.resolve(binding), expressions, new Values(json.app()), wiring)));
        Type taken = types[function.input().index()];
        TriggerParameter parameter = switch (trigger.kind()) {
            case HttpFunctions.KIND -> new HttpParameter(json.app(), taken);
            case TimerState.KIND -> new TimerParameter(Bodies.reader(json.app(), taken));
            default -> new Bodies(json.app(), taken, many, trigger.attribute("dataType"));
        };
        Logger logger = Logger.getLogger("Function." + name);
        new FunctionApp(AppSettings.CURRENT).logLevel(name).ifPresent(logger::setLevel);
        int attempts = wiring.configured().policy().retry().maxAttempts();
        var shared = new CallContext.Shared(
                name, logger, attempts == RetryPolicy.UNLIMITED ? -1 : attempts - 1, loader, wiring);
        return () -> new AzureHandler(
                method,
                AppThread.call(loader, () -> instances(method)),
                function.input().index(),
                parameter,
                inputs,
                outputs,
                shared);
    }

    /** A value that does not fit its parameter is the fault of whoever sent the request. */
    private static AzureHandler.Input named(TriggerMetadata metadata, String name, Type type, boolean many) {
        Function<List<Incoming>, @Nullable Object> value = metadata.parameter(name, type, many);
        boolean required = Shape.of(type).raw().isPrimitive();
        return events -> {
            try {
                return required ? requireNonNull(value.apply(events), name) : value.apply(events);
            } catch (RuntimeException unfit) {
                throw events.getFirst() instanceof HttpEvent
                        ? new BadRequest("'" + name + "' is missing, or is not of its type.", unfit)
                        : unfit;
            }
        };
    }

    private AzureHandler.Input stored(Targets.Origin origin, Type type) {
        Shape shape = Shape.of(type);
        Bodies.Reader reader = Bodies.reader(json.app(), shape.type());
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
        FunctionInstanceInjector own = injector();
        if (own != null) {
            return () -> own.getInstance(type);
        }
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor::newInstance;
    }

    private synchronized @Nullable FunctionInstanceInjector injector() {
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
