package io.millrace.functions.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.Decoder;
import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Sink;
import io.quarkus.arc.Arc;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the runtime offers to the model and the bindings of one function. */
public final class Wiring {
    private final FunctionDescription function;
    private final FunctionPolicy policy;
    private final Gzip gzip;
    private final ObjectMapper json;
    private final List<CallWrapper> wrappers;

    Wiring(
            FunctionDescription function,
            FunctionPolicy policy,
            Gzip gzip,
            ObjectMapper json,
            List<CallWrapper> wrappers) {
        this.function = function;
        this.policy = policy;
        this.gzip = gzip;
        this.json = json;
        this.wrappers = wrappers;
    }

    public FunctionDescription function() {
        return function;
    }

    public FunctionPolicy policy() {
        return policy;
    }

    public ObjectMapper json() {
        return json;
    }

    /** Decodes bodies as they are for a function that takes this type. It may create a {@link Decoder} bean. */
    public InputReader reader(Type body) {
        return new InputReader(Decoders.forType(body, json), gzip, policy.retry());
    }

    public Outlet outlet(Binding binding) {
        return provider(Outlet.Provider.class, Outlet.Provider::kind, binding.kind())
                .outlet(binding, this);
    }

    /** An outlet that sends each value to a sink, as a {@link Payload}. */
    public Outlet outletTo(Sink sink) {
        return (call, events) -> {
            Map<String, Object> ambient = outputProperties();
            return (key, body, properties) -> {
                Payload payload = Payload.of(body, json);
                call.emit(
                        sink, key, sink.encode(key, payload.bytes(), payload.contentType(), over(ambient, properties)));
            };
        };
    }

    /** What the outputs of the call on this thread should carry, such as its trace. */
    public Map<String, Object> outputProperties() {
        return outputProperties(wrappers);
    }

    public static Map<String, Object> outputProperties(List<CallWrapper> wrappers) {
        Map<String, Object> all = Map.of();
        for (CallWrapper wrapper : wrappers) {
            all = over(all, wrapper.outputProperties());
        }
        return all;
    }

    /** The properties of both, where the second's win. */
    public static Map<String, Object> over(Map<String, Object> under, Map<String, Object> own) {
        if (under.isEmpty() || own.isEmpty()) {
            return under.isEmpty() ? own : under;
        }
        Map<String, Object> both = new HashMap<>(under);
        both.putAll(own);
        return both;
    }

    Inlet inlet(Binding binding, Type parameter) {
        return provider(Inlet.Provider.class, Inlet.Provider::kind, binding.kind())
                .inlet(binding, parameter, this);
    }

    static <T> T provider(Class<T> type, Function<T, String> kindOf, String kind) {
        return Arc.container().select(type).stream()
                .filter(provider -> kindOf.apply(provider).equals(kind))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("No bean is a " + type.getName() + " for '" + kind + "'."));
    }
}
