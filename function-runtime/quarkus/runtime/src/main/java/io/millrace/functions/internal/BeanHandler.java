package io.millrace.functions.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.api.Event;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import io.millrace.host.internal.delivery.InTransaction;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.Scope;
import io.quarkus.arc.ManagedContext;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.invoke.Invoker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a bean's method in a request context. It waits for an asynchronous result, which on a virtual thread is cheap.
 *
 * @param input null for a method that takes no event
 * @param resultOutlet null if it returns nothing
 */
record BeanHandler(
        Object bean,
        Invoker<Object, Object> invoker,
        List<Argument> parameters,
        boolean batch,
        @Nullable InputReader input,
        @Nullable Outlet resultOutlet,
        boolean hasOutputs,
        FunctionContext function,
        ManagedContext request,
        boolean transactional)
        implements Handler {
    /** Gives one parameter its value. {@code key} is the one that outputs inherit, and {@code scope} is null without state. */
    interface Argument {
        @Nullable
        Object of(Call call, List<Event<?>> events, @Nullable String key, @Nullable Scope scope) throws Exception;
    }

    private static final CompletionStage<Boolean> DONE = completedFuture(true);

    @Override
    public CompletionStage<?> handle(Call call) throws Exception {
        request.activate();
        try {
            List<Event<?>> events = input == null ? List.copyOf(call.events()) : input.decode(call);
            if (events.size() == 1 || (batch && !events.isEmpty())) {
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
        if (call.attachment() instanceof Change change) {
            for (Scope scope : change.scopes()) {
                invoke(call, events, scope);
            }
        } else {
            invoke(call, events, null);
        }
    }

    private void invoke(Call call, List<Event<?>> events, @Nullable Scope scope) throws Exception {
        String key = hasOutputs ? OutputWriter.sharedKey(events) : null;
        @Nullable Object[] arguments = new Object[parameters.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = parameters.get(i).of(call, events, key, scope);
        }
        if (!transactional) {
            finish(call, events, key, arguments, awaited(invoker.invoke(bean, arguments)));
            return;
        }
        AroundTransaction.OF_THIS_CALL.set(method -> {
            InTransaction receipt = call.attachment() instanceof InTransaction attached ? attached : InTransaction.NONE;
            receipt.begin();
            Object returned = method.call();
            Object result = awaited(returned);
            finish(call, events, key, arguments, result);
            receipt.end();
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
        if (resultOutlet != null) {
            new OutputWriter(resultOutlet.open(call, events), key, function).finishWith(result);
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
