package io.millrace.functions.internal.body;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of one class: which name in a body means which, and which must be there. */
final class Members {
    static final int UNKNOWN = -1;

    /** A sender may make up any number of names. */
    private static final int MAX_REMEMBERED = 1000;

    /** What a name in a body means. */
    record Match(int index, boolean exact) {
        static final Match NONE = new Match(UNKNOWN, false);
    }

    private final List<SettableBeanProperty> properties = new ArrayList<>();
    private final Map<String, Match> byName = new ConcurrentHashMap<>();
    private final Map<String, Match> byLooseName = new HashMap<>();
    private final int[] required;

    Members(BeanDeserializerBase bean, BeanDescription type, boolean looseNames, DeserializationContext context) {
        bean.properties().forEachRemaining(properties::add);
        properties.sort(Comparator.comparing(SettableBeanProperty::getName));
        for (int i = 0; i < properties.size(); i++) {
            List<String> names = new ArrayList<>(List.of(name(i)));
            properties.get(i).findAliases(context.getConfig()).forEach(alias -> names.add(alias.getSimpleName()));
            for (String name : names) {
                byName.put(name, new Match(i, true));
                if (looseNames) {
                    // Of members such as t and T, neither may stand for the other.
                    byLooseName.merge(
                            MemberNames.loose(name),
                            new Match(i, false),
                            (one, other) -> one.equals(other) ? one : Match.NONE);
                }
            }
        }
        context.getConfig()
                .getDefaultPropertyIgnorals(type.getBeanClass(), type.getClassInfo())
                .getIgnored()
                .forEach(name -> byName.put(name, Match.NONE));
        required = IntStream.range(0, properties.size())
                .filter(i -> isRequired(properties.get(i), bean, type, context))
                .toArray();
    }

    /** Whether a class has a set of members that is its own to know. */
    static boolean areFixed(DeserializationConfig config, BeanDescription type) {
        AnnotationIntrospector annotations = config.getAnnotationIntrospector();
        return type.findAnySetterAccessor() == null
                && type.findProperties().stream()
                        .flatMap(property -> Stream.ofNullable(property.getPrimaryMember()))
                        .noneMatch(member -> annotations.findUnwrappingNameTransformer(member) != null
                                || member.hasAnnotation(JsonAnySetter.class));
    }

    int size() {
        return properties.size();
    }

    String name(int index) {
        return properties.get(index).getName();
    }

    Match match(String name) {
        Match known = byName.get(name);
        if (known != null) {
            return known;
        }
        Match loose = byLooseName.getOrDefault(MemberNames.loose(name), Match.NONE);
        if (byName.size() < MAX_REMEMBERED) {
            byName.put(name, loose);
        }
        return loose;
    }

    /** A primitive that the body lacks, and that would therefore be zero. */
    @Nullable
    SettableBeanProperty missing(boolean[] seen) {
        for (int index : required) {
            if (!seen[index]) {
                return properties.get(index);
            }
        }
        return null;
    }

    @Override
    public String toString() {
        return properties.stream().map(SettableBeanProperty::getName).collect(joining(", "));
    }

    private static boolean isRequired(
            SettableBeanProperty property,
            BeanDeserializerBase bean,
            BeanDescription type,
            DeserializationContext context) {
        return property.getType().isPrimitive()
                && context.isEnabled(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                && property.getMetadata().getValueNulls() == null
                && !property.getMetadata().hasDefaultValue()
                && property.getInjectableValueId() == null
                && type.findPropertyInclusion(JsonInclude.Value.empty()).getValueInclusion()
                        != JsonInclude.Include.NON_DEFAULT
                && !hasInitialValue(property, bean, type, context);
    }

    /** As {@code int retries = 3} has. Kotlin's defaults are its own module's to apply. */
    private static boolean hasInitialValue(
            SettableBeanProperty property,
            BeanDeserializerBase bean,
            BeanDescription type,
            DeserializationContext context) {
        if (property instanceof CreatorProperty || !bean.getValueInstantiator().canCreateUsingDefault()) {
            return Stream.of(type.getBeanClass().getAnnotations())
                    .anyMatch(mark -> mark.annotationType().getName().equals("kotlin.Metadata"));
        }
        try {
            Object blank = bean.getValueInstantiator().createUsingDefault(context);
            Object zero = ClassUtil.defaultValue(property.getType().getRawClass());
            return type.findProperties().stream()
                    .filter(candidate ->
                            candidate.getName().equals(property.getName()) && candidate.getAccessor() != null)
                    .map(BeanPropertyDefinition::getAccessor)
                    .allMatch(accessor -> {
                        accessor.fixAccess(true);
                        return !zero.equals(accessor.getValue(blank));
                    });
        } catch (IOException reportedWhenABodyIsRead) {
            return true;
        }
    }
}
