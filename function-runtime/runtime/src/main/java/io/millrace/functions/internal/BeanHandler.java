package io.millrace.functions.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.Handler;
import io.millrace.engine.internal.Sink;
import io.quarkus.arc.ManagedContext;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.invoke.Invoker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a bean's method in a request context. It waits for an asynchronous result, which on a virtual thread is cheap.
 *
 * @param sinks as {@link FunctionDescription#outputs()} has them
 */
record BeanHandler(
        Object bean,
        Invoker<Object, Object> invoker,
        int parameterCount,
        InputReader input,
        Map<Integer, Sink> sinks,
        ObjectMapper json,
        ManagedContext request)
        implements Handler {
    private static final CompletionStage<Boolean> DONE = completedFuture(true);

    @Override
    public CompletionStage<?> handle(Call call) throws Exception {
        request.activate();
        try {
            List<DecodedEvent<?>> events = input.decode(call);
            if (!events.isEmpty()) {
                invoke(call, events);
            }
            return DONE;
        } finally {
            request.terminate();
        }
    }

    private void invoke(Call call, List<DecodedEvent<?>> events) throws Exception {
        String key = sinks.isEmpty() ? null : OutputWriter.sharedKey(events);
        Object[] arguments = new Object[parameterCount];
        for (int i = 0; i < parameterCount; i++) {
            Sink sink = sinks.get(i);
            arguments[i] = i == input.shape().index()
                    ? input.argument(events)
                    : sink == null ? call : new OutputWriter(sink, json, call, key);
        }
        Object result = awaited(invoker.invoke(bean, arguments));
        Sink sink = sinks.get(FunctionDescription.RESULT);
        if (sink != null) {
            new OutputWriter(sink, json, call, key).addResult(result);
        }
    }

    private static @Nullable Object awaited(@Nullable Object result) throws InterruptedException, ExecutionException {
        if (result instanceof Uni<?> uni) {
            CompletableFuture<?> subscribed = uni.subscribeAsCompletionStage();
            try {
                return subscribed.get();
            } finally {
                // After a timeout, this stops it from running on beside its retry.
                subscribed.cancel(true);
            }
        }
        // Nothing can stop a stage's work, so its call lasts until it completes, interrupted or not.
        return result instanceof CompletionStage<?> stage
                ? stage.toCompletableFuture().join()
                : result;
    }
}
