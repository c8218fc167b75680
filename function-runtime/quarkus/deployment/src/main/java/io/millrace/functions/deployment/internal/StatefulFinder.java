package io.millrace.functions.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.ExactlyOnce;
import io.millrace.api.OnClose;
import io.millrace.api.OnLate;
import io.millrace.api.OnTimer;
import io.millrace.api.Ordering;
import io.millrace.api.Timers;
import io.millrace.api.Upgrade;
import io.millrace.api.Window;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.KeyExpression;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.StatefulDescription;
import io.millrace.functions.internal.StatefulDescription.Member;
import io.millrace.functions.internal.StatefulDescription.Role;
import io.millrace.functions.internal.StatefulDescription.WindowShape;
import io.millrace.spi.Binding;
import java.lang.annotation.Annotation;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;
import org.jspecify.annotations.Nullable;

/** Checks how the methods of a {@code @Stateful} class fit together, and makes one function of them. */
final class StatefulFinder {
    private static final Map<Class<? extends Annotation>, Role> ROLES =
            Map.of(OnTimer.class, Role.TIMER, OnClose.class, Role.CLOSE, OnLate.class, Role.LATE);

    private final ClassInfo type;
    private final Map<MethodInfo, FunctionDescription> described;
    private final Mistakes mistakes;
    private final WindowFinder windows;

    /** {@code described} has the methods that Millrace would call, each checked by itself. */
    StatefulFinder(ClassInfo type, Map<MethodInfo, FunctionDescription> described, Mistakes mistakes) {
        this.type = type;
        this.described = described;
        this.mistakes = mistakes;
        this.windows = new WindowFinder(type, mistakes);
    }

    static boolean isCalledWithoutATrigger(MethodInfo method) {
        return ROLES.keySet().stream().anyMatch(method::hasDeclaredAnnotation);
    }

    /** For a method of any other class. {@code function} is null unless Millrace would call it. */
    static void refuseStateOutside(MethodInfo method, @Nullable FunctionDescription function, Mistakes mistakes) {
        String fix = "Annotate its class with @Stateful";
        Stream.of(ROLES.keySet(), WindowFinder.ANNOTATIONS, Set.of(Upgrade.class))
                .flatMap(Set::stream)
                .filter(method::hasDeclaredAnnotation)
                .forEach(annotation ->
                        mistakes.add(method, "has @" + annotation.getSimpleName() + ", which needs state", fix));
        if (function == null && method.hasDeclaredAnnotation(ExactlyOnce.class)) {
            mistakes.add(
                    method,
                    "has @ExactlyOnce but no trigger of Millrace's own",
                    "Put it on a method that has io.millrace.api.EventHubTrigger");
        } else if (function != null && method.parameterTypes().stream().anyMatch(Signature::isAboutState)) {
            mistakes.add(method, "takes state, timers or a window", fix);
        } else if (function != null && !function.trigger().attribute("time").isEmpty()) {
            mistakes.add(method, "has a 'time', which only windows and timers use", fix + ", or remove it");
        }
    }

    Optional<FunctionBuildItem> find() {
        List<MethodInfo> triggers = withRole(Role.TRIGGER);
        if (triggers.isEmpty()) {
            mistakes.add(
                    type,
                    "is @Stateful but has no trigger, so it would never be called",
                    "Give one of its methods a trigger annotation");
            return Optional.empty();
        }
        Optional<WindowShape> shape = windows.find(triggers);
        triggers.forEach(this::checkTrigger);
        checkTimers();
        checkClose(shape.isPresent());
        List<MethodInfo> methods = Stream.of(Role.values())
                .flatMap(role -> withRole(role).stream())
                .toList();
        StateFinder states = new StateFinder(type, methods, mistakes);
        Set<Integer> withLate = new HashSet<>();
        List<Member> members = methods.stream()
                .map(method -> new Member(
                        roleOf(method),
                        description(method),
                        roleOf(method) == Role.TIMER
                                ? method.declaredAnnotation(OnTimer.class)
                                        .value()
                                        .asString()
                                : "",
                        roleOf(method) == Role.LATE ? lateTriggers(method, triggers, withLate) : List.of(),
                        WindowFinder.hasWindow(method),
                        states.usedBy(method)))
                .toList();
        methods.forEach(this::checkParameters);
        return Optional.of(new FunctionBuildItem(
                Stream.concat(methods.stream(), states.upgradeMethods().stream())
                        .toList(),
                description(triggers.getFirst()).with(new StatefulDescription(members, states.names(), shape))));
    }

    private void checkTrigger(MethodInfo method) {
        FunctionDescription function = description(method);
        String time = function.trigger().attribute("time");
        if (isCalledWithoutATrigger(method)) {
            mistakes.add(method, "has a trigger beside @OnTimer, @OnClose or @OnLate", "Write a method for each");
        }
        if (!function.trigger().attribute("name").isEmpty()) {
            mistakes.add(method, "has a name, but its whole class is one function", "Move the name to @Stateful(name)");
        }
        if (function.ordering() == Ordering.NONE) {
            mistakes.add(method, "has no ordering, but a key's state needs its events in order", "Remove 'ordering'");
        }
        if (KeyExpression.parse(time).isEmpty()) {
            mistakes.add(
                    method,
                    "has the time '" + time + "'",
                    "Write body:/json/pointer, property:NAME or system:NAME, or leave it out for the enqueued time");
        }
        Binding first = description(withRole(Role.TRIGGER).getFirst()).trigger();
        if (!method.equals(withRole(Role.TRIGGER).getFirst())
                && function.trigger().attribute("value").equalsIgnoreCase(first.attribute("value"))) {
            mistakes.add(
                    method,
                    "reads the same hub as another trigger of its class",
                    "Join different hubs, or take all of a hub's events in one method");
        }
    }

    private void checkTimers() {
        Set<String> names = new HashSet<>();
        for (MethodInfo method : withRole(Role.TIMER)) {
            String name = method.declaredAnnotation(OnTimer.class).value().asString();
            if (!StateFinder.isValidName(name)) {
                mistakes.add(method, "is for the timer '" + name + "'", StateFinder.NAME_RULE);
            } else if (!names.add(name)) {
                mistakes.add(
                        method,
                        "is a second method for the timer '" + name + "'",
                        "Keep one, or give the timer another name");
            }
        }
    }

    private void checkClose(boolean hasWindows) {
        List<MethodInfo> closes = withRole(Role.CLOSE);
        closes.stream()
                .skip(1)
                .forEach(method -> mistakes.add(
                        method,
                        "is a second @OnClose method",
                        "Keep one, with an Output<T> parameter for each further output"));
        if (!hasWindows) {
            closes.forEach(method -> mistakes.add(
                    method,
                    "has @OnClose, but no trigger has a window",
                    "Give the trigger's method @Tumbling, @Hopping or @Session"));
        } else if (closes.isEmpty()) {
            withRole(Role.TRIGGER).stream()
                    .filter(method -> WindowFinder.hasWindow(method)
                            && description(method).outputs().isEmpty())
                    .forEach(method -> mistakes.add(
                            method,
                            "has a window whose state would be dropped unseen",
                            "Add an @OnClose method, or give this one an output"));
        }
    }

    private void checkParameters(MethodInfo method) {
        Role role = roleOf(method);
        if (ROLES.keySet().stream().filter(method::hasDeclaredAnnotation).count() > 1) {
            mistakes.add(method, "has several of @OnTimer, @OnClose and @OnLate", "Write a method for each");
        }
        if (description(method).input().batch()) {
            mistakes.add(
                    method,
                    "takes a list of events, but a call with state is for one key",
                    "Take T or Event<T>; for a body that is an array, take T[]");
        }
        for (Type parameter : method.parameterTypes()) {
            if (Signature.is(parameter, Window.class) && role != Role.CLOSE && !WindowFinder.hasWindow(method)) {
                mistakes.add(
                        method,
                        "takes a Window, but is called for none",
                        "Take it in an @OnClose method, or beside @Tumbling, @Hopping or @Session");
            } else if (Signature.is(parameter, io.millrace.api.Timer.class) && role != Role.TIMER) {
                mistakes.add(
                        method,
                        "takes a Timer, but is called for none",
                        "Take Timers to set one, or give the method @OnTimer");
            } else if (Signature.is(parameter, Timers.class)
                    && withRole(Role.TIMER).isEmpty()) {
                mistakes.add(
                        method,
                        "takes Timers, but no method would be called when one fires",
                        "Add a method with @OnTimer(name)");
            }
        }
    }

    /** With one trigger, any type of body will do. In a join, the type says which. */
    private List<Integer> lateTriggers(MethodInfo method, List<MethodInfo> triggers, Set<Integer> taken) {
        List<Integer> matching = IntStream.range(0, triggers.size())
                .filter(index ->
                        triggers.size() == 1 || bodyOf(triggers.get(index)).equals(bodyOf(method)))
                .boxed()
                .toList();
        boolean canBeLate = triggers.stream()
                .anyMatch(trigger ->
                        !description(trigger).trigger().attribute("time").isEmpty()
                                && (triggers.size() > 1 || WindowFinder.hasWindow(trigger)));
        if (!canBeLate) {
            mistakes.add(
                    method,
                    "has @OnLate, but only an event with a 'time' and a window can be late",
                    "Give the trigger both, or remove the method");
        } else if (matching.isEmpty()) {
            mistakes.add(
                    method,
                    "takes " + bodyOf(method) + ", which none of the triggers does",
                    "Take the type of the trigger whose late events it is for");
        } else if (!Collections.disjoint(taken, matching)) {
            mistakes.add(method, "is a second @OnLate method for one trigger", "Keep one");
        }
        taken.addAll(matching);
        return matching;
    }

    private Type bodyOf(MethodInfo method) {
        return new Signature(method, Set.of(), Set.of(), BindingAnnotationBuildItem.Role.TRIGGER, mistakes)
                .body(description(method).input());
    }

    private List<MethodInfo> withRole(Role role) {
        return described.keySet().stream()
                .filter(method -> roleOf(method) == role)
                .toList();
    }

    private Role roleOf(MethodInfo method) {
        return !description(method).trigger().kind().isEmpty()
                ? Role.TRIGGER
                : ROLES.entrySet().stream()
                        .filter(role -> method.hasDeclaredAnnotation(role.getKey()))
                        .map(Map.Entry::getValue)
                        .sorted()
                        .findFirst()
                        .orElseThrow();
    }

    private FunctionDescription description(MethodInfo method) {
        return requireNonNull(described.get(method));
    }
}
