package io.millrace.messaging.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.ChannelOutput;
import io.millrace.api.OutputEvent;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import io.quarkus.arc.All;
import io.smallrye.reactive.messaging.ChannelRegistry;
import io.smallrye.reactive.messaging.TracingMetadata;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Serves {@link ChannelOutput}. */
@Singleton
public class ChannelOutputs implements Outlet.Provider {
    public static final String KIND = "channel";

    private final ChannelRegistry registry;
    private final VertxInternal vertx;
    private final List<Labeller> labellers;
    private final Map<String, ChannelSink> sinks = new ConcurrentHashMap<>();

    ChannelOutputs(ChannelRegistry registry, Vertx vertx, @All List<Labeller> labellers) {
        this.registry = registry;
        this.vertx = (VertxInternal) vertx;
        this.labellers = labellers;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Outlet outlet(Binding binding, FunctionContext function) {
        ChannelSink sink = sinks.computeIfAbsent(
                binding.attribute("value"),
                channel -> new ChannelSink(channel, registry, vertx.createEventLoopContext()));
        return (call, events) -> {
            TracingMetadata trace = TracingMetadata.withCurrent(io.opentelemetry.context.Context.current());
            return (key, body, properties) -> {
                OutputEvent<?> output = new OutputEvent<>(
                        body, Optional.ofNullable(key), new LinkedHashMap<>(properties), Optional.empty());
                List<Object> metadata = new ArrayList<>(List.of(output, trace));
                labellers.forEach(labeller -> metadata.add(labeller.metadata(output)));
                call.emit(
                        sink,
                        new ChannelSink.Item(
                                requireNonNullElse(key, ""), Message.of(body, metadata), weight(body, function)));
            };
        };
    }

    /** About what a value costs to hold. One that is not for JSON, such as an Avro record, counts as a typical event. */
    private static int weight(Object body, FunctionContext function) {
        try {
            return function.encode(body).bytes().length;
        } catch (IllegalArgumentException notForJson) {
            return 1024;
        }
    }
}
