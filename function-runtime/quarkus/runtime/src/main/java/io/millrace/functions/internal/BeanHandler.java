package io.millrace.functions.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.api.Event;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.quarkus.arc.ManagedContext;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.invoke.Invoker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Calls a bean's method in a request context. It waits for an asynchronous result, which on a virtual thread is cheap.
 *
 * @param outlets as {@link FunctionDescription#outputs()} has them
 */
record BeanHandler(
        Object bean,
        Invoker<Object, Object> invoker,
        int parameterCount,
        FunctionDescription.Input shape,
        InputReader input,
        Map<Integer, Inlet> inlets,
        Map<Integer, Outlet> outlets,
        ManagedContext request,
        boolean transactional)
        implements Handler {
    private static final CompletionStage<Boolean> DONE = completedFuture(true);

    @Override
    public CompletionStage<?> handle(Call call) throws Exception {
        request.activate();
        try {
            List<Event<?>> events = input.decode(call);
            if (events.size() == 1 || (shape.batch() && !events.isEmpty())) {
                invoke(call, events);
            } else {
                for (Event<?> part : events) {
                    invoke(call, List.of(part));
                }
            }
            return DONE;
        } finally {
            request.terminate();
        }
    }

    private void invoke(Call call, List<Event<?>> events) throws Exception {
        String key = outlets.isEmpty() ? null : OutputWriter.sharedKey(events);
        @Nullable Object[] arguments = new Object[parameterCount];
        for (int i = 0; i < parameterCount; i++) {
            Inlet inlet = inlets.get(i);
            Outlet outlet = outlets.get(i);
            arguments[i] = i == shape.index()
                    ? argument(events)
                    : inlet != null
                            ? inlet.value(events)
                            : outlet != null ? new OutputWriter(outlet.open(call, events), key) : call;
        }
        if (!transactional) {
            finish(call, events, key, arguments, awaited(invoker.invoke(bean, arguments)));
            return;
        }
        AroundTransaction.OF_THIS_CALL.set(method -> {
            Object returned = method.call();
            Object result = awaited(returned);
            finish(call, events, key, arguments, result);
            return returned instanceof Uni<?> ? Uni.createFrom().item(result) : returned;
        });
        try {
            awaited(invoker.invoke(bean, arguments));
        } finally {
            AroundTransaction.OF_THIS_CALL.remove();
        }
    }

    private void finish(
            Call call,
            List<Event<?>> events,
            @Nullable String key,
            @Nullable Object[] arguments,
            @Nullable Object result) {
        for (Object argument : arguments) {
            if (argument instanceof OutputWriter output) {
                output.writer().finish();
            }
        }
        Outlet outlet = outlets.get(FunctionDescription.RESULT);
        if (outlet != null) {
            new OutputWriter(outlet.open(call, events), key).finishWith(result);
        }
    }

    private Object argument(List<Event<?>> events) {
        if (shape.batch()) {
            return shape.withMetadata()
                    ? new ArrayList<>(events)
                    : events.stream().map(Event::body).collect(Collectors.toCollection(ArrayList::new));
        }
        return shape.withMetadata() ? events.getFirst() : events.getFirst().body();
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
