package io.millrace.azure.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.microsoft.azure.functions.OutputBinding;
import io.millrace.api.Ordering;
import io.millrace.cosmos.internal.Container;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.spi.Inlet;
import io.millrace.store.internal.StorageErrors;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One function's calls: its arguments going in, and its outputs once it has returned. */
final class AzureHandler implements Handler {
    private static final CompletionStage<Boolean> DONE = completedFuture(true);

    interface Input {
        @Nullable
        Object value(List<Incoming> events) throws IOException;
    }

    private static final class LastValue implements OutputBinding<@Nullable Object> {
        private volatile @Nullable Object value;

        @Override
        public @Nullable Object getValue() {
            return value;
        }

        @Override
        public void setValue(@Nullable Object next) {
            value = next;
        }
    }

    private final Method method;
    private final Callable<@Nullable Object> instances;
    private final int triggerIndex;
    private final TriggerParameter trigger;
    private final Map<Integer, Input> inputs;
    private final Map<Integer, Targets.Destination> outputs;
    private final CallContext.Shared function;

    /** By partition, which has one call at a time, as a timer has. */
    private final Map<String, Throwable> lastFailures = new ConcurrentHashMap<>();

    AzureHandler(
            Method method,
            Callable<@Nullable Object> instances,
            int triggerIndex,
            TriggerParameter trigger,
            Map<Integer, Input> inputs,
            Map<Integer, Targets.Destination> outputs,
            CallContext.Shared function) {
        this.method = method;
        this.instances = instances;
        this.triggerIndex = triggerIndex;
        this.trigger = trigger;
        this.inputs = inputs;
        this.outputs = outputs;
        this.function = function;
    }

    @Override
    public CompletionStage<?> handle(Call call) throws Exception {

        TriggerParameter.Read read = trigger.read(call);
        if (read.events().isEmpty()) {
            return DONE;
        }
        Incoming first = read.events().getFirst();
        try {
            @Nullable Object[] arguments = arguments(call, read, lastFailures.remove(first.partition()));
            Object result = invoke(arguments);
            for (var output : outputs.entrySet()) {
                Object value = output.getKey() == FunctionDescription.RESULT
                        ? result
                        : ((LastValue) requireNonNull(arguments[output.getKey()])).getValue();
                Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
                if (present != null) {
                    output.getValue().write(call, first, present);
                }
            }
            return DONE;
        } catch (InvocationTargetException wrapped) {
            Throwable thrown = requireNonNull(wrapped.getCause());
            if (function.wiring().function().ordering() == Ordering.PARTITION) {
                lastFailures.put(first.partition(), thrown);
            }
            return failedFuture(thrown);
        } catch (StorageErrors.Outage | Container.Unavailable outage) {
            throw new Inlet.Unavailable(outage);
        }
    }

    private @Nullable Object invoke(@Nullable Object[] arguments) throws Exception {
        return AppThread.call(function.loader(), () -> method.invoke(instances.call(), arguments));
    }

    private @Nullable Object[] arguments(Call call, TriggerParameter.Read read, @Nullable Throwable lastFailure)
            throws IOException {
        @Nullable Object[] arguments = new Object[method.getParameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            Input input = inputs.get(i);
            arguments[i] = i == triggerIndex
                    ? read.argument()
                    : input != null
                            ? input.value(read.events())
                            : outputs.containsKey(i) ? new LastValue() : new CallContext(function, call, lastFailure);
        }
        return arguments;
    }
}
