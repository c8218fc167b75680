package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import jakarta.enterprise.invoke.Invoker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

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
        BeanMethod method = new BeanMethod(function, Map.of(), wiring, invokers);
        return new PreparedFunction(
                () -> method.handler(BeanMethod.instance(function)),
                function.exactlyOnce() ? method.durableSinks().toList() : List.of(),
                Optional.empty());
    }
}
