package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import jakarta.enterprise.invoke.Invoker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Our own style of function: a bean's method, called through ArC's invoker. */
record BeanModel(Map<String, Invoker<Object, Object>> invokers) implements ProgrammingModel {
    @Override
    public String name() {
        return FunctionDescription.BEAN_MODEL;
    }

    @Override
    public Callable<Handler> prepare(Wiring wiring) {
        return prepareWhole(wiring).handler();
    }

    @Override
    public PreparedFunction prepareWhole(Wiring wiring) {
        FunctionDescription function = wiring.function();
        if (function.stateful().isPresent()) {
            return new StatefulBean(wiring, function.stateful().get(), invokers).prepared();
        }
        List<BeanMethod> methods = function.parts().stream()
                .map(part -> new BeanMethod(part, Map.of(), wiring, invokers))
                .toList();
        return new PreparedFunction(
                () -> {
                    Object bean = BeanMethod.instance(function);
                    List<BeanHandler> handlers =
                            methods.stream().map(method -> method.handler(bean)).toList();
                    return function.routes().isEmpty() ? handlers.getFirst() : routing(wiring, handlers);
                },
                function.exactlyOnce()
                        ? methods.stream()
                                .flatMap(BeanMethod::durableSinks)
                                .distinct()
                                .toList()
                        : List.of(),
                Optional.empty());
    }

    /** Calls the first method that wants the event. Only a redriven one can be wanted by none. */
    private static Handler routing(Wiring wiring, List<BeanHandler> handlers) {
        List<Predicate<Incoming>> conditions = wiring.function().routes().stream()
                .map(route -> Condition.of(route).orElseThrow().test(wiring.format(), wiring.gzip()))
                .toList();
        return call -> {
            for (int i = 0; i < handlers.size(); i++) {
                if (conditions.get(i).test(call.events().getFirst())) {
                    return handlers.get(i).handle(call);
                }
            }
            throw new IllegalArgumentException("The event meets the 'when' of no method.");
        };
    }
}
