package io.millrace.azure.internal;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.RetryContext;
import com.microsoft.azure.functions.RpcException;
import com.microsoft.azure.functions.TraceContext;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Call;
import io.millrace.functions.internal.Wiring;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The context of one call. Few functions ask for much of it, so each part is made when it is asked for. */
final class CallContext implements ExecutionContext, RetryContext, TraceContext {
    /** What all calls of a function share. */
    record Shared(String name, Logger logger, int maxRetries, ClassLoader loader, Wiring wiring) {}

    private final Shared function;
    private final Call call;
    private final @Nullable Throwable lastFailure;
    private @Nullable String id;
    private @Nullable Map<String, ? extends @Nullable Object> trace;

    CallContext(Shared function, Call call, @Nullable Throwable lastFailure) {
        this.function = function;
        this.call = call;
        this.lastFailure = lastFailure;
    }

    @Override
    public Logger getLogger() {
        return function.logger();
    }

    @Override
    public synchronized String getInvocationId() {
        if (id == null) {
            id = UUID.randomUUID().toString();
        }
        return id;
    }

    @Override
    public String getFunctionName() {
        return function.name();
    }

    @Override
    public TraceContext getTraceContext() {
        return this;
    }

    @Override
    public RetryContext getRetryContext() {
        return this;
    }

    @Override
    public int getRetrycount() {
        return call.attempt() - 1;
    }

    @Override
    public int getMaxretrycount() {
        return function.maxRetries();
    }

    @Override
    public @Nullable RpcException getException() {
        return lastFailure == null || call.attempt() == 1 ? null : new Thrown(function.name(), lastFailure);
    }

    @Override
    public String getTraceparent() {
        return Stream.of("traceparent", "Diagnostic-Id")
                .flatMap(name -> traced(name).stream())
                .findFirst()
                .orElseGet(() -> {
                    String digits = getInvocationId().replace("-", "");
                    return "00-" + digits + "-" + digits.substring(16) + "-00";
                });
    }

    @Override
    public String getTracestate() {
        return traced("tracestate").orElse("");
    }

    @Override
    public Map<String, String> getAttributes() {
        return Map.of("ProcessId", Long.toString(ProcessHandle.current().pid()));
    }

    /** Of the call's own span, or without tracing of its first event's sender. */
    private synchronized Optional<String> traced(String name) {
        if (trace == null) {
            Map<String, Object> own = function.wiring().outputProperties();
            trace = own.isEmpty() ? call.events().getFirst().properties() : new HashMap<String, @Nullable Object>(own);
        }
        return trace.get(name) instanceof String text ? Optional.of(text) : Optional.empty();
    }

    private record Thrown(String source, Throwable failure) implements RpcException {
        @Override
        public String getSource() {
            return source;
        }

        @Override
        public String getStacktrace() {
            return Failures.trace(failure);
        }

        @Override
        public String getMessage() {
            return failure.toString();
        }
    }
}
