package io.millrace.functions.deployment.internal;

import io.millrace.api.Keep;
import io.millrace.api.MapState;
import io.millrace.api.OnClose;
import io.millrace.api.OnTimer;
import io.millrace.api.State;
import io.millrace.api.Upgrade;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.StatefulDescription.StateName;
import io.millrace.functions.internal.StatefulDescription.Upgrader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationValue;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.MethodParameterInfo;
import org.jboss.jandex.PrimitiveType;
import org.jboss.jandex.Type;
import org.jspecify.annotations.Nullable;

/** Finds the states of a {@code @Stateful} class, and checks that its methods agree on each. */
final class StateFinder {
    static final String NAME_RULE = "Use a name of 1 to 64 letters, digits, dots, hyphens and underscores";

    private static final Pattern NAME = Pattern.compile("[\\w$.-]{1,64}");

    /** One parameter that takes a state. */
    private record Use(
            MethodInfo method,
            int position,
            String name,
            @Nullable AnnotationInstance keep) {
        Type type() {
            return method.parameterType(position);
        }

        Optional<AnnotationValue> says(String attribute) {
            return Optional.ofNullable(keep).map(annotation -> annotation.value(attribute));
        }

        Type valueType() {
            return type().asParameterizedType().arguments().getLast();
        }
    }

    private final Mistakes mistakes;
    private final Map<String, List<Use>> byName = new LinkedHashMap<>();
    private final List<MethodInfo> upgradeMethods;

    /** {@code methods} are those that Millrace calls. */
    StateFinder(ClassInfo type, List<MethodInfo> methods, Mistakes mistakes) {
        this.mistakes = mistakes;
        this.upgradeMethods = type.methodsInDeclarationOrder().stream()
                .filter(method -> method.hasDeclaredAnnotation(Upgrade.class) && !method.isSynthetic())
                .toList();
        methods.forEach(method -> method.parameters().forEach(parameter -> read(method, parameter)));
        methods.forEach(this::refuseMisspelt);
    }

    static boolean isValidName(String name) {
        return NAME.matcher(name).matches();
    }

    List<MethodInfo> upgradeMethods() {
        return upgradeMethods;
    }

    /** By parameter index, the index of its state. */
    Map<Integer, Integer> usedBy(MethodInfo method) {
        List<String> names = List.copyOf(byName.keySet());
        return uses().filter(use -> use.method().equals(method))
                .collect(Collectors.toMap(Use::position, use -> names.indexOf(use.name())));
    }

    List<StateName> names() {
        Map<String, List<Upgrader>> upgrades = new HashMap<>();
        upgradeMethods.forEach(method -> readUpgrade(method, upgrades));
        return byName.entrySet().stream()
                .map(state ->
                        describe(state.getKey(), state.getValue(), upgrades.getOrDefault(state.getKey(), List.of())))
                .toList();
    }

    private void read(MethodInfo method, MethodParameterInfo parameter) {
        AnnotationInstance keep = parameter.declaredAnnotation(Keep.class);
        String given = keep == null ? "" : WindowFinder.attribute(keep, "name");
        String name = given.isEmpty() ? parameter.name() : given;
        if (!Signature.is(parameter.type(), State.class) && !Signature.is(parameter.type(), MapState.class)) {
            if (keep != null) {
                mistakes.add(
                        method,
                        "has @Keep on " + parameter.type(),
                        "Make the parameter a State<T> or a MapState<K, V>");
            }
        } else if (parameter.type().kind() != Type.Kind.PARAMETERIZED_TYPE
                || !parameter.type().asParameterizedType().arguments().stream().allMatch(StateFinder::isConcrete)) {
            mistakes.add(
                    method,
                    "takes " + parameter.type() + ", which does not say what is kept",
                    "Name a type that JSON can be read as, as in State<Long> or MapState<String, Visit>");
        } else if (name == null) {
            mistakes.add(
                    method,
                    "has a state whose name the compiler has left out",
                    "Compile with -parameters, or add @Keep(name)");
        } else if (!isValidName(name)) {
            mistakes.add(method, "has the state '" + name + "'", NAME_RULE + ", in @Keep(name)");
        } else {
            byName.computeIfAbsent(name, unused -> new ArrayList<>())
                    .add(new Use(method, parameter.position(), name, keep));
        }
    }

    /** A name that only a close or a timer has would always be empty, if another was meant. */
    private void refuseMisspelt(MethodInfo method) {
        if (method.hasDeclaredAnnotation(OnClose.class) || method.hasDeclaredAnnotation(OnTimer.class)) {
            List<Use> own = uses().filter(use -> use.method().equals(method)).toList();
            own.stream()
                    .filter(use -> use.keep() == null && usesOf(use.name()).size() == 1)
                    .forEach(lone -> uses().filter(other -> other.type().equals(lone.type())
                                    && own.stream()
                                            .noneMatch(mine -> mine.name().equals(other.name())))
                            .findFirst()
                            .ifPresent(other -> mistakes.add(
                                    method,
                                    "has the state '%s', which no other method sets".formatted(lone.name()),
                                    "If it means '%s', name the parameter so; if it is a state of its own, add @Keep"
                                            .formatted(other.name()))));
        }
    }

    private StateName describe(String name, List<Use> uses, List<Upgrader> upgrades) {
        Use first = uses.getFirst();
        uses.stream()
                .filter(use -> !use.type().equals(first.type()))
                .forEach(use -> mistakes.add(
                        use.method(),
                        "has the state '%s' as %s, but %s() has it as %s"
                                .formatted(name, use.type(), first.method().name(), first.type()),
                        "Use one type, or two names"));
        boolean windowed =
                !agreed(uses, "acrossWindows").map(AnnotationValue::asBoolean).orElse(false)
                        && uses.stream().anyMatch(use -> WindowFinder.hasWindow(use.method()));
        uses.stream()
                .filter(use -> windowed
                        && !WindowFinder.hasWindow(use.method())
                        && !use.method().hasDeclaredAnnotation(OnClose.class))
                .forEach(use -> mistakes.add(
                        use.method(),
                        "has the state '%s', which belongs to a window, but is called for none".formatted(name),
                        "Add @Keep(acrossWindows = true) to keep it for the key, or use another name"));
        if (versionOf(uses) < 1) {
            mistakes.add(first.method(), "has a version below 1 for the state '" + name + "'", "Count from 1");
        }
        long ttl = agreed(uses, "ttl")
                .map(AnnotationValue::asString)
                .filter(text -> !text.isEmpty())
                .map(text -> WindowFinder.length(first.method(), "ttl", text, mistakes))
                .orElse(0L);
        return new StateName(name, versionOf(uses), ttl, windowed, upgrades);
    }

    private void readUpgrade(MethodInfo method, Map<String, List<Upgrader>> upgrades) {
        AnnotationInstance annotation = method.declaredAnnotation(Upgrade.class);
        String named = WindowFinder.attribute(annotation, "name");
        int from = annotation.value("from").asInt();
        Type gives = method.returnType().kind() == Type.Kind.PRIMITIVE
                ? PrimitiveType.box(method.returnType().asPrimitiveType())
                : method.returnType();
        List<String> states = uses().filter(
                        use -> use.valueType().equals(gives) && (named.isEmpty() || named.equals(use.name())))
                .map(Use::name)
                .distinct()
                .toList();
        if (method.parametersCount() != 1) {
            mistakes.add(
                    method,
                    "has @Upgrade and " + method.parametersCount() + " parameters",
                    "Take the value as it was stored, and nothing else");
        } else if (states.size() != 1) {
            mistakes.add(
                    method,
                    "has @Upgrade and returns %s, which %s"
                            .formatted(
                                    gives, states.isEmpty() ? "is the type of no such state" : "several states have"),
                    "Return the state's present type, and say which state with @Upgrade(name)");
        } else if (from < 1 || from >= versionOf(usesOf(states.getFirst()))) {
            mistakes.add(
                    method,
                    "upgrades from version %d, which is not an earlier one of the state '%s'"
                            .formatted(from, states.getFirst()),
                    "Raise its @Keep(version), or lower 'from'");
        } else if (upgrades.getOrDefault(states.getFirst(), List.of()).stream()
                .anyMatch(other -> other.from() == from)) {
            mistakes.add(method, "is a second upgrade from version " + from, "Keep one");
        } else {
            upgrades.computeIfAbsent(states.getFirst(), unused -> new ArrayList<>())
                    .add(new Upgrader(
                            from, method.name(), method.parameterType(0).name().toString()));
        }
    }

    private int versionOf(List<Use> uses) {
        return agreed(uses, "version").map(AnnotationValue::asInt).orElse(1);
    }

    /** What any of a state's parameters says for all of them. */
    private Optional<AnnotationValue> agreed(List<Use> uses, String attribute) {
        Optional<AnnotationValue> first =
                uses.stream().flatMap(use -> use.says(attribute).stream()).findFirst();
        uses.stream()
                .filter(use ->
                        use.says(attribute).isPresent() && !use.says(attribute).equals(first))
                .forEach(use -> mistakes.add(
                        use.method(),
                        "has another '%s' for the state '%s' than an earlier method".formatted(attribute, use.name()),
                        "Say it in one place"));
        return first;
    }

    private List<Use> usesOf(String name) {
        return byName.getOrDefault(name, List.of());
    }

    private Stream<Use> uses() {
        return byName.values().stream().flatMap(List::stream);
    }

    private static boolean isConcrete(Type type) {
        return type.kind() != Type.Kind.WILDCARD_TYPE
                && type.kind() != Type.Kind.TYPE_VARIABLE
                && !Signature.is(type, Object.class);
    }
}
