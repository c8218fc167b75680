package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Event;
import io.millrace.api.Timers;
import io.millrace.api.Window;
import io.millrace.spi.Binding;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.millrace.spi.Sink;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import io.quarkus.arc.InjectableBean;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.invoke.Invoker;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One method of a bean, connected to its bindings. */
final class BeanMethod {
    private final FunctionDescription function;
    private final Wiring wiring;
    private final Invoker<Object, Object> invoker;
    private final Method method;
    private final Map<Integer, Outlet> outlets = new HashMap<>();
    private final List<BeanHandler.Argument> arguments = new ArrayList<>();

    /** {@code states} has the index of a state for each parameter that takes one. */
    BeanMethod(
            FunctionDescription function,
            Map<Integer, Integer> states,
            Wiring wiring,
            Map<String, Invoker<Object, Object>> invokers) {
        this.function = function;
        this.wiring = wiring;
        this.invoker = requireNonNull(invokers.get(function.signature()));
        this.method = function.method();
        function.outputs().forEach((index, binding) -> outlets.put(index, wiring.outlet(binding)));
        for (int i = 0; i < method.getParameterCount(); i++) {
            arguments.add(argument(i, states.get(i)));
        }
    }

    /** Throws {@link IllegalArgumentException} if it has an output that cannot be committed. */
    Stream<Sink.Durable<?>> durableSinks() {
        outlets.forEach((index, outlet) -> {
            if (outlet.durableSinks().isEmpty()) {
                throw new IllegalArgumentException(
                        "%s commits its outputs before it sends them, but those of its '%s' binding cannot be stored. Send them to a hub, and on from there with a plain function."
                                .formatted(
                                        function.name(),
                                        requireNonNull(function.outputs().get(index))
                                                .kind()));
            }
        });
        return outlets.values().stream().flatMap(outlet -> outlet.durableSinks().stream());
    }

    /** It may create a {@link Decoder} bean. */
    BeanHandler handler(Object bean) {
        FunctionDescription.Input shape = function.input();
        return new BeanHandler(
                bean,
                invoker,
                arguments,
                shape.batch(),
                shape.index() < 0
                        ? null
                        : wiring.input(bodyType(method.getGenericParameterTypes()[shape.index()], shape)),
                outlets.get(FunctionDescription.RESULT),
                !outlets.isEmpty(),
                wiring,
                Arc.container().requestContext(),
                AroundTransaction.covers(method));
    }

    /** The function's bean, which this creates if need be. */
    static Object instance(FunctionDescription function) {
        InjectableBean<Object> bean = Arc.container().bean(function.beanId());
        Object reference = Arc.container().instance(bean).get();
        if (bean.getScope().equals(ApplicationScoped.class)) {
            // Behind a proxy, the bean would be created by its first event, which would take the blame for a failure.
            ClientProxy.unwrap(reference);
        }
        return reference;
    }

    static Type argumentOf(Type generic, int index) {
        Type argument = ((ParameterizedType) generic).getActualTypeArguments()[index];
        return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
    }

    private BeanHandler.Argument argument(int index, @Nullable Integer state) {
        Class<?> type = method.getParameterTypes()[index];
        Binding bound = function.inputs().get(index);
        Outlet outlet = outlets.get(index);
        if (index == function.input().index()) {
            return (call, events, key, scope) -> events(events, function.input());
        } else if (bound != null) {
            Inlet inlet = wiring.inlet(bound, method.getGenericParameterTypes()[index]);
            return (call, events, key, scope) -> inlet.value(events);
        } else if (outlet != null) {
            return (call, events, key, scope) -> new OutputWriter(outlet.open(call, events), key, wiring);
        } else if (state != null) {
            return (call, events, key, scope) -> requireNonNull(scope).state(state);
        } else if (type == Window.class) {
            return (call, events, key, scope) -> requireNonNull(scope).window();
        } else if (type == io.millrace.api.Timer.class) {
            return (call, events, key, scope) -> requireNonNull(scope).timer();
        }
        return type == Timers.class ? (call, events, key, scope) -> scope : (call, events, key, scope) -> call;
    }

    private static Object events(List<Event<?>> events, FunctionDescription.Input shape) {
        if (shape.batch()) {
            return shape.withMetadata()
                    ? new ArrayList<>(events)
                    : events.stream().map(Event::body).collect(Collectors.toCollection(ArrayList::new));
        }
        return shape.withMetadata() ? events.getFirst() : events.getFirst().body();
    }

    private static Type bodyType(Type parameter, FunctionDescription.Input shape) {
        Type element = shape.batch() ? argumentOf(parameter, 0) : parameter;
        return shape.withMetadata() ? argumentOf(element, 0) : element;
    }
}
