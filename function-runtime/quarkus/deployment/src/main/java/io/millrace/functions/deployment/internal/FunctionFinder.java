package io.millrace.functions.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.OnLate;
import io.millrace.api.Ordering;
import io.millrace.api.ProvidedBy;
import io.millrace.api.Sender;
import io.millrace.api.Stateful;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.KeyExpression;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.Names;
import io.millrace.spi.Binding;
import io.quarkus.arc.processor.BeanInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;

/** Reads our annotations into function descriptions. */
final class FunctionFinder {

    private final IndexView index;
    private final Map<DotName, BindingAnnotationBuildItem> served = new HashMap<>();
    private final List<BeanInfo> beans;
    private final Set<DotName> servedBodies;
    private final Mistakes mistakes = new Mistakes();

    /** {@code index} must be able to find classes outside the app, for the annotations' own. */
    FunctionFinder(
            IndexView index,
            List<BindingAnnotationBuildItem> annotations,
            List<BodyTypeBuildItem> bodies,
            List<BeanInfo> beans) {
        this.servedBodies = bodies.stream().map(item -> item.type).collect(Collectors.toSet());
        this.index = index;
        this.beans = beans;
        annotations.forEach(item -> served.put(item.annotation, item));
    }

    /** Throws if there is any mistake. */
    List<FunctionBuildItem> find(Collection<ClassInfo> classes) {
        Map<String, FunctionBuildItem> byName = new TreeMap<>();
        for (ClassInfo type : classes) {
            for (FunctionBuildItem function : functionsOf(type)) {
                FunctionBuildItem other = byName.put(function.description().name(), function);
                if (other != null) {
                    mistakes.add(
                            function.method().orElseThrow(),
                            "is named '%s', as %s.%s() is"
                                    .formatted(
                                            function.description().name(),
                                            other.description().className(),
                                            other.description().methodName()),
                            function.description().stateful().isPresent()
                                    ? "Set another with @Stateful(name)"
                                    : "Set another with the trigger's 'name' attribute");
                }
            }
        }
        mistakes.failIfAny();
        return List.copyOf(byName.values());
    }

    private List<FunctionBuildItem> functionsOf(ClassInfo type) {
        List<MethodInfo> methods = type.methodsInDeclarationOrder().stream()
                .filter(method -> !method.isSynthetic())
                .toList();
        Map<MethodInfo, FunctionDescription> described = new LinkedHashMap<>();
        methods.forEach(method -> describe(method).ifPresent(function -> described.put(method, function)));
        Map<MethodInfo, FunctionDescription> triggered = new LinkedHashMap<>(described);
        triggered.values().removeIf(function -> function.trigger().kind().isEmpty());
        RouteFinder routes = new RouteFinder(type, triggered, mistakes);
        routes.checkEach(type.hasDeclaredAnnotation(Stateful.class));
        if (type.hasDeclaredAnnotation(Stateful.class)) {
            return new StatefulFinder(type, described, mistakes).find().stream().toList();
        }
        methods.forEach(method -> StatefulFinder.refuseStateOutside(method, described.get(method), mistakes));
        return routes.find();
    }

    /** A method for timers, windows or late events gets a trigger of no kind. */
    private Optional<FunctionDescription> describe(MethodInfo method) {
        List<AnnotationInstance> triggers = new ArrayList<>();
        Map<Integer, AnnotationInstance> inputs = new TreeMap<>();
        Map<Integer, AnnotationInstance> outputs = new TreeMap<>();
        boolean allServed = true;
        for (AnnotationInstance annotation : method.annotations()) {
            BindingAnnotationBuildItem item = served.get(annotation.name());
            if (item == null) {
                allServed &= !annotation.runtimeVisible() || !lacksExtension(method, annotation.name(), "@");

            } else if (item.role.isTrigger()) {
                triggers.add(annotation);
            } else if (item.role == Role.INPUT) {
                inputs.put(position(annotation.target()), annotation);
            } else if (!isOnASender(annotation) && outputs.put(position(annotation.target()), annotation) != null) {
                mistakes.add(
                        method, "has two output annotations in one place", "Add an Output<T> parameter for the second");
            }
        }
        if (allServed && triggers.isEmpty() && StatefulFinder.isCalledWithoutATrigger(method)) {
            return Optional.of(describe(method, new Binding("", Map.of()), Role.TRIGGER, inputs, outputs));
        }
        if (allServed && (triggers.size() > 1 || (triggers.isEmpty() && outputs.size() + inputs.size() > 0))) {
            mistakes.add(
                    method,
                    triggers.isEmpty()
                            ? "has an " + (outputs.isEmpty() ? "input" : "output")
                                    + " but no trigger, so it would never be called"
                            : "has several triggers",
                    "Give it exactly one trigger annotation");
        }
        return allServed && triggers.size() == 1
                ? Optional.of(describe(
                        method,
                        new DeliveryFinder(method, mistakes).mark(binding(triggers.getFirst())),
                        requireNonNull(served.get(triggers.getFirst().name())).role,
                        inputs,
                        outputs))
                : Optional.empty();
    }

    private FunctionDescription describe(
            MethodInfo method,
            Binding trigger,
            Role role,
            Map<Integer, AnnotationInstance> inputs,
            Map<Integer, AnnotationInstance> outputs) {
        AnnotationInstance stateful = method.declaringClass().declaredAnnotation(Stateful.class);
        String given = stateful == null
                ? trigger.attribute("name")
                : stateful.valueWithDefault(index, "name").asString();
        String name = given.isEmpty()
                ? Names.kebabCase(
                        stateful == null
                                ? method.name()
                                : method.declaringClass().simpleName())
                : given;
        if (!Names.isValid(name)) {
            mistakes.add(
                    method,
                    "is named '" + name + "', which environment variables could not refer to",
                    "Set " + (stateful == null ? "the trigger's" : "@Stateful's")
                            + " 'name' to at most 128 lower-case letters, digits and hyphens, such as 'check-reading'");
        }
        if (role != Role.TRIGGER
                && (stateful != null || trigger.attributes().containsKey(FunctionDescription.EXACTLY_ONCE))) {
            mistakes.add(
                    method,
                    "has state or is @ExactlyOnce, which a " + trigger.kind() + " cannot give it",
                    "Move it to a plain class, and have it send to a hub");
        }
        Ordering ordering = Ordering.valueOf(trigger.attributes()
                .getOrDefault("ordering", (role == Role.MESSAGE_TRIGGER ? Ordering.NONE : Ordering.PARTITION).name()));
        String key = trigger.attributes().getOrDefault("key", "");
        if (KeyExpression.parse(key).isEmpty()) {
            mistakes.add(
                    method,
                    "has the key '" + key + "'",
                    "Write system:NAME, property:NAME or body:/json/pointer, or leave it out for the partition key");
        } else if (!key.isEmpty() && ordering != Ordering.KEY && stateful == null) {
            mistakes.add(
                    method, "has a key but does not order by it", "Add ordering = Ordering.KEY, or remove the key");
        }
        Signature signature = new Signature(method, inputs.keySet(), outputs.keySet(), role, mistakes);
        FunctionDescription.Input input =
                signature.check(!trigger.kind().isEmpty() || method.hasDeclaredAnnotation(OnLate.class));

        if (!servedBodies.contains(signature.body(input).name())) {
            lacksExtension(method, signature.body(input).name(), "");
        }
        served.values().stream()
                .filter(item -> item.role.isTrigger() && item.kind.equals(trigger.kind()))
                .forEach(item -> item.check.apply(signature.use(FunctionDescription.RESULT, trigger, input, index)));
        FunctionDescription function = new FunctionDescription(
                name,
                FunctionDescription.BEAN_MODEL,
                beanId(method),
                method.declaringClass().name().toString(),
                method.name(),
                method.parameterTypes().stream()
                        .map(type -> type.name().toString())
                        .toList(),
                trigger,
                ordering,
                key,
                input,
                checked(inputs, signature, input),
                checked(outputs, signature, input),
                Optional.empty(),
                List.of());
        new DeliveryFinder(method, mistakes).check(function, stateful != null);
        return function;
    }

    /** As a constructor's parameter is. */
    private static boolean isOnASender(AnnotationInstance annotation) {
        return annotation.target().kind() == AnnotationTarget.Kind.METHOD_PARAMETER
                && Signature.is(annotation.target().asMethodParameter().type(), Sender.class);
    }

    private Map<Integer, Binding> checked(
            Map<Integer, AnnotationInstance> annotations, Signature signature, FunctionDescription.Input input) {
        Map<Integer, Binding> bindings = new TreeMap<>();
        annotations.forEach((position, annotation) -> bindings.put(
                position,
                requireNonNull(served.get(annotation.name()))
                        .check
                        .apply(signature.use(position, binding(annotation), input, index))));
        return bindings;
    }

    private String beanId(MethodInfo method) {
        Optional<BeanInfo> bean = beans.stream()
                .filter(candidate ->
                        candidate.getBeanClass().equals(method.declaringClass().name()))
                .findFirst();
        if (bean.isEmpty()) {
            mistakes.add(
                    method, "is not in a bean's own class", "Move it to a concrete class annotated @ApplicationScoped");
        }
        return bean.map(BeanInfo::getIdentifier).orElse("");
    }

    private boolean lacksExtension(MethodInfo method, DotName used, String sigil) {
        ClassInfo type = used.toString().matches("[\\w$]+(\\.[\\w$]+)+") ? index.getClassByName(used) : null;
        AnnotationInstance providedBy = type == null ? null : type.declaredAnnotation(ProvidedBy.class);
        if (providedBy != null) {
            mistakes.add(
                    method,
                    "uses " + sigil + used.withoutPackagePrefix() + ", whose extension is missing",
                    "Add the dependency io.millrace:" + providedBy.value().asString());
        }
        return providedBy != null;
    }

    private Binding binding(AnnotationInstance annotation) {
        Map<String, String> attributes = new TreeMap<>();
        annotation.valuesWithDefaults(index).forEach(value -> attributes.put(value.name(), value.asString()));
        return new Binding(requireNonNull(served.get(annotation.name())).kind, attributes);
    }

    private static int position(AnnotationTarget target) {
        return target.kind() == AnnotationTarget.Kind.METHOD_PARAMETER
                ? target.asMethodParameter().position()
                : FunctionDescription.RESULT;
    }
}
