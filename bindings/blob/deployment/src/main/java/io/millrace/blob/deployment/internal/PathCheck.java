package io.millrace.blob.deployment.internal;

import io.millrace.access.internal.Settings;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.EventPath;
import io.millrace.blob.internal.Template;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Use;
import io.millrace.spi.Binding;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.FieldInfo;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;

/** Finds what is wrong with one blob annotation's path. */
record PathCheck(Use use) {
    private static final String EXPRESSIONS =
            "Use {partition}, {sequence}, {key}, {date}, {date:yyyy/MM/dd} or {body.member}";
    private static final DotName JSON_PROPERTY = DotName.createSimple("com.fasterxml.jackson.annotation.JsonProperty");

    Binding ofInput() {
        if (use.batch() && expressions().stream().anyMatch(EventPath.KEY::equals)) {
            mistake("has {key}, but a batch may hold many keys", "Take one event at a time");
        }
        expressions().forEach(this::check);
        return use.binding();
    }

    Binding ofOutput() {
        List<String> expressions = expressions();
        expressions.forEach(this::check);
        boolean sequenced = expressions.contains(EventPath.SEQUENCE);
        boolean partitioned = expressions.contains(EventPath.PARTITION) || expressions.contains(EventPath.KEY);
        if (sequenced && !partitioned) {
            mistake(
                    "has {sequence}, but each partition has the same numbers, so blobs would replace each other",
                    "Add {partition}");
        } else if (!sequenced
                && use.batch()
                && use.many()
                && !Settings.PLACEHOLDER.matcher(path()).matches()) {
            mistake(
                    "is the same for many batches, so each would replace the one before",
                    "Add {partition} and {sequence}");
        }
        Map<String, String> attributes = new TreeMap<>(use.binding().attributes());
        attributes.put(BlobBindings.LINES, Boolean.toString(use.many()));
        return new Binding(use.binding().kind(), attributes);
    }

    private List<String> expressions() {
        try {
            return Template.ofPath(Template.withoutSettings(path())).expressions();
        } catch (IllegalArgumentException bad) {
            mistake(String.valueOf(bad.getMessage()), "Write it as in \"archive/{partition}/{sequence}.json\"");
            return List.of();
        }
    }

    private void check(String expression) {
        try {
            if (!use.numbered()
                    && List.of(EventPath.PARTITION, EventPath.SEQUENCE).contains(expression)) {
                mistake(
                        "has {" + expression + "}, but only a hub's events have one",
                        "Use {date}, {key} or {body.member}");
            } else if (!isMember(expression)) {
                EventPath.dateFormat(expression)
                        .ifPresent(format -> format.formatTo(Instant.EPOCH, new StringBuilder()));
            } else if (use.batch()) {
                mistake(
                        "has {" + expression + "}, but a batch has no one body",
                        "Take one event at a time, or use {partition}, {sequence}, {key} or {date}");
            } else if (!hasMember(use.body(), EventPath.member(expression), EventPath.isMarkedAsMember(expression))) {
                mistake(
                        "has {" + expression + "}, which is not a member of "
                                + use.body().name().withoutPackagePrefix(),
                        EXPRESSIONS);
            }
        } catch (IllegalArgumentException | DateTimeException badPattern) {
            mistake("has {" + expression + "}, which is no date pattern", "Write one such as {date:yyyy/MM/dd}");
        }
    }

    /** Of a map, a tree or text, nothing can be known, so the author must have said that a member is meant. */
    private boolean hasMember(Type type, List<String> names, boolean marked) {
        if (names.isEmpty()) {
            return true;
        }
        String name = type.name().toString();
        if (type.kind() == Type.Kind.ARRAY || name.startsWith("java.") || name.startsWith("com.fasterxml.")) {
            return marked;
        }
        for (ClassInfo owner =
                        type.kind() == Type.Kind.PRIMITIVE ? null : use.index().getClassByName(type.name());
                owner != null;
                owner = owner.superName() == null ? null : use.index().getClassByName(owner.superName())) {
            Optional<Type> member = Stream.concat(
                            owner.fields().stream()
                                    .filter(field -> isNamed(field, field.name(), names.getFirst()))
                                    .map(FieldInfo::type),
                            owner.methods().stream()
                                    .filter(method -> method.parametersCount() == 0
                                            && isNamed(
                                                    method,
                                                    method.name().replaceFirst("^(get|is)", ""),
                                                    names.getFirst()))
                                    .map(MethodInfo::returnType))
                    .findFirst();
            if (member.isPresent()) {
                return hasMember(member.get(), names.subList(1, names.size()), true);
            }
        }
        return false;
    }

    /** The mapper's naming strategy may add underscores or hyphens. */
    private static boolean isNamed(AnnotationTarget member, String javaName, String wanted) {
        AnnotationInstance renamed = member.declaredAnnotation(JSON_PROPERTY);
        return (renamed != null && renamed.value() != null)
                ? renamed.value().asString().equals(wanted)
                : wanted.replaceAll("[_-]", "").equalsIgnoreCase(javaName.replace("_", ""));
    }

    private static boolean isMember(String expression) {
        return !List.of(EventPath.PARTITION, EventPath.SEQUENCE, EventPath.KEY).contains(expression)
                && !expression.matches("date(:.*)?");
    }

    private String path() {
        return use.binding().attribute("value");
    }

    private void mistake(String problem, String fix) {
        use.mistakes().add(use.method(), "has the blob path '" + path() + "', which " + problem, fix);
    }
}
