package io.millrace.functions.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.CallWrapper;
import io.millrace.functions.internal.ConfiguredFunction;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A span for each call, by OpenTelemetry's messaging conventions. One event's trace is continued; a batch links to those of its events. */
@Singleton
public class Spans implements CallWrapper {
    private static final String PARENT = "traceparent";

    /** Microsoft's clients write the same value under this name, and some write only that. */
    private static final String AZURE_PARENT = "Diagnostic-Id";

    private static final TextMapGetter<Map<String, @Nullable Object>> PROPERTIES = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Map<String, @Nullable Object> properties) {
            return properties.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, @Nullable Object> properties, String name) {
            Object value = requireNonNull(properties)
                    .get(name.equals(PARENT) && !properties.containsKey(PARENT) ? AZURE_PARENT : name);
            return value instanceof byte[] fromKafka
                    ? new String(fromKafka, UTF_8)
                    : value instanceof String text ? text : null;
        }
    };

    private final Tracer tracer;

    Spans(OpenTelemetry telemetry) {
        this.tracer = telemetry.getTracer("io.millrace");
    }

    @Override
    public Handler around(ConfiguredFunction configured, Handler handler) {
        FunctionDescription function = configured.description();
        Group source = configured.trigger().group();
        if (AppSettings.CURRENT
                .get("quarkus.otel.sdk.disabled")
                .map(Boolean::valueOf)
                .orElse(false)) {
            return handler;
        } else if (!(configured.trigger() instanceof PartitionedLog)) {
            return call -> within(ofOneCall(configured, call.events().getFirst()), handler, call);
        }
        return call -> {
            Incoming first = call.events().getFirst();
            SpanBuilder builder = tracer.spanBuilder("process " + source.hub())
                    .setSpanKind(SpanKind.CONSUMER)
                    .setAttribute("messaging.system", "eventhubs")
                    .setAttribute("messaging.operation.name", "process")
                    .setAttribute("messaging.operation.type", "process")
                    .setAttribute("messaging.destination.name", source.hub())
                    .setAttribute("messaging.destination.partition.id", first.partition())
                    .setAttribute("messaging.consumer.group.name", source.name())
                    .setAttribute("server.address", source.namespace())
                    .setAttribute("faas.name", function.name());
            if (function.input().batch()) {
                builder.setNoParent()
                        .setAttribute(
                                "messaging.batch.message_count", call.events().size());
                call.events()
                        .forEach(event ->
                                builder.addLink(Span.fromContext(senders(event)).getSpanContext()));
            } else {
                builder.setParent(senders(first))
                        .setAttribute(
                                "messaging.eventhubs.message.enqueued_time",
                                first.enqueuedTime().getEpochSecond());
            }
            return within(builder, handler, call);
        };
    }

    /** For a message, a request or a timer's occurrence. */
    private SpanBuilder ofOneCall(ConfiguredFunction configured, Incoming event) {
        String name = configured.description().name();
        Group source = configured.trigger().group();
        SpanBuilder builder = configured.trigger() instanceof LeasedMessages
                ? tracer.spanBuilder("process " + source.hub())
                        .setSpanKind(SpanKind.CONSUMER)
                        .setAttribute("faas.trigger", "pubsub")
                        .setAttribute("messaging.operation.type", "process")
                        .setAttribute("messaging.destination.name", source.hub())
                        .setAttribute("messaging.message.id", event.id())
                : tracer.spanBuilder(name)
                        .setSpanKind(SpanKind.SERVER)
                        .setAttribute("faas.trigger", source.namespace());
        return builder.setParent(senders(event)).setAttribute("faas.name", name);
    }

    private static CompletionStage<?> within(SpanBuilder builder, Handler handler, Call call) {
        Span span = builder.startSpan();
        try (Scope unused = span.makeCurrent()) {
            return Outcomes.watch(handler, call, failure -> end(span, failure));
        }
    }

    @Override
    public Map<String, Object> outputProperties() {
        Map<String, Object> properties = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(Context.current(), properties, (into, name, value) -> properties.put(name, value));
        Optional.ofNullable(properties.get(PARENT)).ifPresent(parent -> properties.put(AZURE_PARENT, parent));
        return properties;
    }

    private static Context senders(Incoming event) {
        try {
            return W3CTraceContextPropagator.getInstance().extract(Context.root(), event.properties(), PROPERTIES);
        } catch (RuntimeException reportedByItsCall) {
            return Context.root();
        }
    }

    private static void end(Span span, @Nullable Throwable failure) {
        if (failure != null) {
            span.setStatus(StatusCode.ERROR)
                    .setAttribute("error.type", failure.getClass().getName())
                    .recordException(failure);
        }
        span.end();
    }
}
