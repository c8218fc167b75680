package io.millrace.functions.deployment.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Ordering;
import io.millrace.api.ProvidedBy;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.KeyExpression;
import io.quarkus.arc.processor.BeanInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;

/** Reads our annotations into function descriptions. */
final class FunctionFinder {
    private static final Pattern NAME = Pattern.compile("(?=.{1,63}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");

    private final IndexView index;
    private final Map<DotName, BindingAnnotationBuildItem> served = new HashMap<>();
    private final List<BeanInfo> beans;
    private final Mistakes mistakes = new Mistakes();

    /** {@code index} must be able to find classes outside the app, for the annotations' own. */
    FunctionFinder(IndexView index, List<BindingAnnotationBuildItem> annotations, List<BeanInfo> beans) {
        this.index = index;
        this.beans = beans;
        annotations.forEach(item -> served.put(item.annotation, item));
    }

    /** Throws if there is any mistake. */
    List<FunctionBuildItem> find(Collection<ClassInfo> classes) {
        Map<String, FunctionBuildItem> byName = new TreeMap<>();
        classes.stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> !method.isSynthetic())
                .forEach(method -> describe(method).ifPresent(function -> {
                    FunctionBuildItem other = byName.put(function.name(), new FunctionBuildItem(method, function));
                    if (other != null) {
                        mistakes.add(
                                method,
                                "is named '%s', as %s.%s() is"
                                        .formatted(
                                                function.name(),
                                                other.method.declaringClass().name(),
                                                other.method.name()),
                                "Set another with the trigger's 'name' attribute");
                    }
                }));
        mistakes.failIfAny();
        return List.copyOf(byName.values());
    }

    private Optional<FunctionDescription> describe(MethodInfo method) {
        List<AnnotationInstance> triggers = new ArrayList<>();
        Map<Integer, Binding> outputs = new TreeMap<>();
        boolean allServed = true;
        for (AnnotationInstance annotation : method.annotations()) {
            BindingAnnotationBuildItem item = served.get(annotation.name());
            if (item == null) {
                allServed &= !lacksExtension(method, annotation);
            } else if (item.role == Role.TRIGGER) {
                triggers.add(annotation);
            } else if (outputs.put(position(annotation.target()), binding(annotation)) != null) {
                mistakes.add(
                        method, "has two output annotations in one place", "Add an Output<T> parameter for the second");
            }
        }
        if (allServed && (triggers.size() > 1 || (triggers.isEmpty() && !outputs.isEmpty()))) {
            mistakes.add(
                    method,
                    triggers.isEmpty()
                            ? "has an output but no trigger, so it would never be called"
                            : "has several triggers",
                    "Give it exactly one trigger annotation");
        }
        return allServed && triggers.size() == 1
                ? Optional.of(describe(method, binding(triggers.getFirst()), outputs))
                : Optional.empty();
    }

    private FunctionDescription describe(MethodInfo method, Binding trigger, Map<Integer, Binding> outputs) {
        String given = trigger.attributes().getOrDefault("name", "");
        String name = given.isEmpty() ? kebabCase(method.name()) : given;
        if (!NAME.matcher(name).matches()) {
            mistakes.add(
                    method,
                    "is named '" + name + "', which environment variables could not refer to",
                    "Set the trigger's 'name' to at most 63 lower-case letters, digits and hyphens, such as 'check-reading'");
        }
        Ordering ordering = Ordering.valueOf(trigger.attributes().getOrDefault("ordering", Ordering.PARTITION.name()));
        String key = trigger.attributes().getOrDefault("key", "");
        if (KeyExpression.parse(key).isEmpty()) {
            mistakes.add(
                    method,
                    "has the key '" + key + "'",
                    "Write system:NAME, property:NAME or body:/json/pointer, or leave it out for the partition key");
        } else if (!key.isEmpty() && ordering != Ordering.KEY) {
            mistakes.add(
                    method, "has a key but does not order by it", "Add ordering = Ordering.KEY, or remove the key");
        }
        return new FunctionDescription(
                name,
                beanId(method),
                method.declaringClass().name().toString(),
                method.name(),
                method.parameterTypes().stream()
                        .map(type -> type.name().toString())
                        .toList(),
                trigger,
                ordering,
                key,
                new Signature(method, outputs.keySet(), mistakes).check(),
                outputs);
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

    private boolean lacksExtension(MethodInfo method, AnnotationInstance annotation) {
        ClassInfo type = annotation.runtimeVisible() ? index.getClassByName(annotation.name()) : null;
        AnnotationInstance providedBy = type == null ? null : type.declaredAnnotation(ProvidedBy.class);
        if (providedBy != null) {
            mistakes.add(
                    method,
                    "uses @" + annotation.name().withoutPackagePrefix() + ", whose extension is missing",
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

    private static String kebabCase(String methodName) {
        return methodName
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", "-")
                .toLowerCase(Locale.ROOT);
    }
}
