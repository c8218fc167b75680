package io.millrace.functions.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.millrace.spi.Payload;
import io.quarkus.arc.Arc;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the runtime offers to the model and the bindings of one function. */
public record Wiring(ConfiguredFunction configured, Gzip gzip, BodyFormat format, List<CallWrapper> wrappers)
        implements FunctionContext {
    public ObjectMapper json() {
        return format.writer();
    }

    public FunctionDescription function() {
        return configured.description();
    }

    @Override
    public String name() {
        return function().name();
    }

    @Override
    public boolean batch() {
        return function().input().batch();
    }

    @Override
    public boolean exactlyOnce() {
        return function().exactlyOnce();
    }

    @Override
    public Payload encode(Object value) {
        return Payloads.of(value, json());
    }

    @Override
    public FunctionContext.Reader reader(Type type) {
        return format.reader(type);
    }

    @Override
    public Map<String, Object> outputProperties() {
        return CallWrapper.outputProperties(wrappers);
    }

    /** Decodes bodies as they are for a function that takes this type. It may create a {@link Decoder} bean. */
    public InputReader input(Type body) {
        return new InputReader(
                Decoders.forType(body, format), gzip, configured.policy().retry());
    }

    public Outlet outlet(Binding binding) {
        return provider(Outlet.Provider.class, Outlet.Provider::kind, binding.kind())
                .outlet(AppSettings.resolve(binding), this);
    }

    Inlet inlet(Binding binding, Type parameter) {
        return provider(Inlet.Provider.class, Inlet.Provider::kind, binding.kind())
                .inlet(AppSettings.resolve(binding), parameter, this);
    }

    /** The properties of both, where the second's win. */
    public static Map<String, ?> over(Map<String, ?> under, Map<String, ?> own) {
        if (under.isEmpty()) {
            return own;
        }
        Map<String, @Nullable Object> both = new HashMap<>(under);
        both.putAll(own);
        return both;
    }

    static <T> T provider(Class<T> type, Function<T, String> kindOf, String kind) {
        return Arc.container().select(type).stream()
                .filter(provider -> kindOf.apply(provider).equals(kind))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("No bean is a " + type.getName() + " for '" + kind + "'."));
    }
}
