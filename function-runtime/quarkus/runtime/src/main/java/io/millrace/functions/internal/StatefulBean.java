package io.millrace.functions.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.MapState;
import io.millrace.engine.internal.call.Handler;
import io.millrace.functions.internal.StatefulDescription.Member;
import io.millrace.functions.internal.StatefulDescription.Role;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import io.millrace.state.internal.values.StateType;
import io.quarkus.arc.ClientProxy;
import jakarta.enterprise.invoke.Invoker;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one function of the methods of a {@code @Stateful} class. */
final class StatefulBean {
    private static final Duration GRACE_WITH_EVENT_TIME = Duration.ofSeconds(10);

    private final Wiring wiring;
    private final FunctionDescription function;
    private final StatefulDescription whole;
    private final Map<Member, BeanMethod> methods = new LinkedHashMap<>();
    private @Nullable Object bean;

    StatefulBean(Wiring wiring, StatefulDescription whole, Map<String, Invoker<Object, Object>> invokers) {
        this.wiring = wiring;
        this.function = wiring.function();
        this.whole = whole;
        whole.members()
                .forEach(member ->
                        methods.put(member, new BeanMethod(member.method(), member.states(), wiring, invokers)));
    }

    PreparedFunction prepared() {
        return new PreparedFunction(
                this::handler,
                methods.values().stream()
                        .flatMap(BeanMethod::durableSinks)
                        .distinct()
                        .toList(),
                Optional.of(definition()));
    }

    private Handler handler() {
        List<BeanHandler> triggers = handlers(Role.TRIGGER);
        List<BeanHandler> timers = handlers(Role.TIMER);
        List<BeanHandler> close = handlers(Role.CLOSE);
        Map<Integer, BeanHandler> late = new HashMap<>();
        whole.members(Role.LATE)
                .forEach(member -> member.triggers().forEach(trigger -> late.put(trigger, handler(member))));
        return call -> {
            Change change = (Change) requireNonNull(call.attachment());
            return (switch (change.method()) {
                        case TRIGGER -> triggers.get(change.index());
                        case LATE -> requireNonNull(late.get(change.index()));
                        case TIMER -> timers.get(change.index());
                        case CLOSE -> close.getFirst();
                        case NONE ->
                            throw new IllegalStateException("A step without a method has reached the function");
                    })
                    .handle(call);
        };
    }

    private List<BeanHandler> handlers(Role role) {
        return whole.members(role).stream().map(this::handler).toList();
    }

    private BeanHandler handler(Member member) {
        return requireNonNull(methods.get(member)).handler(bean());
    }

    private synchronized Object bean() {
        bean = bean == null ? BeanMethod.instance(function) : bean;
        return bean;
    }

    private Definition definition() {
        List<Member> triggers = whole.members(Role.TRIGGER);
        List<Definition.Input> inputs = IntStream.range(0, triggers.size())
                .mapToObj(index -> input(index, triggers.get(index)))
                .toList();
        ObjectMapper json = StateType.mapper(wiring.json());
        FunctionsConfig.Tuning tuning = wiring.configured().tuning();
        return new Definition(
                inputs,
                IntStream.range(0, whole.states().size())
                        .mapToObj(index -> new StateType(declaration(index), json))
                        .toList(),
                whole.members(Role.TIMER).stream().map(Member::timer).toList(),
                whole.windows()
                        .<Windows>map(shape -> shape.sessions()
                                ? new Windows.Sessions(shape.step(), shape.size())
                                : new Windows.Fixed(shape.size(), shape.step()))
                        .orElse(null),
                !whole.members(Role.CLOSE).isEmpty(),
                tuning.grace()
                        .orElse(
                                inputs.stream().anyMatch(input -> input.time() != null)
                                        ? GRACE_WITH_EVENT_TIME
                                        : Duration.ZERO),
                tuning.rememberWindows());
    }

    private Definition.Input input(int index, Member trigger) {
        String time = trigger.method().trigger().attribute("time");
        return new Definition.Input(
                wiring.configured().triggers().get(index).group().hub(),
                KeyExpression.parse(trigger.method().key()).orElseThrow().reader(wiring.format(), wiring.gzip()),
                time.isEmpty()
                        ? null
                        : KeyExpression.parse(time).orElseThrow().timeReader(wiring.format(), wiring.gzip()),
                trigger.windowed(),
                whole.members(Role.LATE).stream()
                        .anyMatch(late -> late.triggers().contains(index)));
    }

    private Declaration declaration(int index) {
        StatefulDescription.StateName state = whole.states().get(index);
        Type parameter = whole.members().stream()
                .flatMap(member -> member.states().entrySet().stream()
                        .filter(use -> use.getValue() == index)
                        .map(use -> member.method().method().getGenericParameterTypes()[use.getKey()]))
                .findFirst()
                .orElseThrow();
        boolean isMap = ((ParameterizedType) parameter).getRawType() == MapState.class;
        return new Declaration(
                state.name(),
                isMap ? BeanMethod.argumentOf(parameter, 0) : null,
                BeanMethod.argumentOf(parameter, isMap ? 1 : 0),
                state.version(),
                state.ttl() == 0 ? null : Duration.ofMillis(state.ttl()),
                state.windowed(),
                state.upgrades().stream()
                        .collect(Collectors.toMap(StatefulDescription.Upgrader::from, this::upgrader)));
    }

    private Declaration.Upgrader upgrader(StatefulDescription.Upgrader described) {
        Method method = function.method(described.methodName(), List.of(described.parameterType()));
        method.setAccessible(true);
        return new Declaration.Upgrader(method.getGenericParameterTypes()[0], stored -> {
            try {
                return method.invoke(
                        Modifier.isStatic(method.getModifiers()) ? null : ClientProxy.unwrap(bean()), stored);
            } catch (ReflectiveOperationException failed) {
                throw new IllegalStateException("The @Upgrade method " + method.getName() + " failed.", failed);
            }
        });
    }
}
