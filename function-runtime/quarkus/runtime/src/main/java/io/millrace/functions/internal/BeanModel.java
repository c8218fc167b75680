package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.internal.call.Handler;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import io.quarkus.arc.InjectableBean;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.invoke.Invoker;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Our own style of function: a bean's method, called through ArC's invoker. */
record BeanModel(Map<String, Invoker<Object, Object>> invokers) implements ProgrammingModel {
    @Override
    public String name() {
        return FunctionDescription.BEAN_MODEL;
    }

    @Override
    public Callable<Handler> prepare(Wiring wiring) {
        FunctionDescription function = wiring.function();
        Type[] parameters = function.method().getGenericParameterTypes();
        Map<Integer, Outlet> outlets = new HashMap<>();
        function.outputs().forEach((index, binding) -> outlets.put(index, wiring.outlet(binding)));
        Map<Integer, Inlet> inlets = new HashMap<>();
        function.inputs().forEach((index, binding) -> inlets.put(index, wiring.inlet(binding, parameters[index])));
        return () -> new BeanHandler(
                instance(Arc.container().bean(function.beanId())),
                requireNonNull(invokers.get(function.name())),
                parameters.length,
                function.input(),
                wiring.input(bodyType(parameters[function.input().index()], function.input())),
                inlets,
                outlets,
                Arc.container().requestContext(),
                AroundTransaction.covers(function.method()));
    }

    private static Object instance(InjectableBean<Object> bean) {
        Object reference = Arc.container().instance(bean).get();
        if (bean.getScope().equals(ApplicationScoped.class)) {
            // Behind a proxy, the bean would be created by its first event, which would take the blame for a failure.
            ClientProxy.unwrap(reference);
        }
        return reference;
    }

    private static Type bodyType(Type parameter, FunctionDescription.Input shape) {
        Type element = shape.batch() ? argumentOf(parameter) : parameter;
        return shape.withMetadata() ? argumentOf(element) : element;
    }

    private static Type argumentOf(Type generic) {
        Type argument = ((ParameterizedType) generic).getActualTypeArguments()[0];
        return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
    }
}
