package io.millrace.functions.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Session;
import io.millrace.functions.internal.Condition;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.Names;
import io.millrace.functions.internal.Split;
import io.millrace.spi.Binding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.MethodInfo;

/** Checks each trigger's {@code when} and {@code split}, and makes one function of the methods of a class that share a consumer group by them. */
record RouteFinder(ClassInfo type, Map<MethodInfo, FunctionDescription> triggered, Mistakes mistakes) {
    private static final List<String> SHARED =
            List.of("name", "ordering", "key", "split", FunctionDescription.EXACTLY_ONCE);

    void checkEach(boolean stateful) {
        triggered.forEach((method, function) -> {
            String when = function.trigger().attribute("when");
            String split = function.trigger().attribute("split");
            if (!when.isEmpty() && Condition.parse(when).isEmpty()) {
                mistakes.add(
                        method,
                        "has the condition '" + when + "'",
                        "Write property:NAME=VALUE, system:NAME=VALUE or body:/json/pointer=VALUE");
            }
            if (!split.isEmpty() && Split.parse(split).isEmpty()) {
                mistakes.add(
                        method,
                        "splits at '" + split + "'",
                        "Write a JSON pointer such as /records, / for a body that is an array, or lines");
            } else if (!split.isEmpty()
                    && stateful
                    && (triggered.size() > 1 || method.hasDeclaredAnnotation(Session.class))) {
                mistakes.add(
                        method,
                        "splits its events, which a join or a session cannot do",
                        "Split them into another hub first");
            }
        });
    }

    List<FunctionBuildItem> find() {
        Map<Object, List<MethodInfo>> byGroup = new LinkedHashMap<>();
        triggered.forEach((method, function) -> byGroup.computeIfAbsent(
                        function.trigger().attribute("when").isEmpty() ? method : groupOf(function.trigger()),
                        unused -> new ArrayList<>())
                .add(method));
        return byGroup.values().stream()
                .map(methods -> new FunctionBuildItem(
                        methods, methods.size() == 1 ? description(methods.getFirst()) : routed(methods)))
                .toList();
    }

    private FunctionDescription routed(List<MethodInfo> methods) {
        FunctionDescription first = description(methods.getFirst());
        Set<String> conditions = new HashSet<>();
        for (MethodInfo method : methods) {
            Binding trigger = description(method).trigger();
            SHARED.stream()
                    .filter(name ->
                            !trigger.attribute(name).equals(first.trigger().attribute(name)))
                    .forEach(name -> mistakes.add(
                            method,
                            "is one function with %s(), but differs from it in '%s'"
                                    .formatted(first.methodName(), name),
                            "Make them the same, or give it another consumerGroup"));
            if (!conditions.add(trigger.attribute("when"))) {
                mistakes.add(
                        method,
                        "has the same 'when' as an earlier method, so it would never be called",
                        "Change it, or give it another consumerGroup");
            }
            if (description(method).input().batch()) {
                mistakes.add(
                        method,
                        "takes a list, but shares its events' order with other methods",
                        "Take T or Event<T>, or give it another consumerGroup");
            }
        }
        String name = first.trigger().attribute("name").isEmpty() ? Names.kebabCase(type.simpleName()) : first.name();
        if (!Names.isValid(name)) {
            mistakes.add(
                    type,
                    "is named '" + name + "', which environment variables could not refer to",
                    "Give each of its triggers the same 'name'");
        }
        return first.routing(name, methods.stream().map(this::description).toList());
    }

    private static String groupOf(Binding trigger) {
        return (trigger.kind()
                        + Stream.of("connection", "value", "consumerGroup")
                                .map(trigger::attribute)
                                .toList())
                .toLowerCase(Locale.ROOT);
    }

    private FunctionDescription description(MethodInfo method) {
        return requireNonNull(triggered.get(method));
    }
}
