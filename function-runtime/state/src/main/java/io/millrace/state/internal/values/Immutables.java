package io.millrace.state.internal.values;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the types whose objects cannot change and can always be written, so that they may be kept as they are until a commit. */
final class Immutables {
    private static final int OBJECT_BYTES = 24;
    private static final int MAX_DEPTH = 4;
    private static final Set<Class<?>> SIMPLE = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            UUID.class,
            Instant.class,
            Duration.class,
            LocalDate.class,
            LocalTime.class);

    /** The size of a type's objects: a part that all have, and a part that must be measured in each. */
    record Weigher(int fixed, List<ToIntFunction<Object>> varying) {
        int weigh(Object value) {
            int weight = fixed;
            for (int i = 0; i < varying.size(); i++) {
                weight += varying.get(i).applyAsInt(value);
            }
            return weight;
        }
    }

    private Immutables() {}

    /** Null for a type that may change. */
    static @Nullable Weigher weigher(Class<?> type) {
        return weigher(type, 0);
    }

    private static @Nullable Weigher weigher(Class<?> type, int depth) {
        if (type.isPrimitive() || type.isEnum()) {
            return new Weigher(0, List.of());
        }
        if (SIMPLE.contains(type)) {
            return new Weigher(OBJECT_BYTES, List.of());
        }
        if (type == String.class) {
            return new Weigher(2 * OBJECT_BYTES, List.of(text -> ((String) text).length()));
        }
        if (type == BigDecimal.class) {
            return new Weigher(2 * OBJECT_BYTES, List.of(number -> ((BigDecimal) number).precision()));
        }
        if (!type.isRecord() || depth == MAX_DEPTH || isCustomized(type)) {
            return null;
        }
        int fixed = OBJECT_BYTES;
        List<ToIntFunction<Object>> varying = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Weigher member = weigher(component.getType(), depth + 1);
            Method accessor = component.getAccessor();
            if (member == null || isCustomized(accessor) || !accessor.trySetAccessible()) {
                return null;
            }
            fixed += Long.BYTES + member.fixed();
            member.varying().forEach(measure -> varying.add(value -> measure(accessor, value, measure)));
        }
        return new Weigher(fixed, varying);
    }

    /** Such a type may read back as something else, which a function should find out at once and not after a restart. */
    private static boolean isCustomized(AnnotatedElement element) {
        return Stream.of(element.getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class));
    }

    private static int measure(Method accessor, Object record, ToIntFunction<Object> measure) {
        try {
            Object member = accessor.invoke(record);
            return member == null ? 0 : measure.applyAsInt(member);
        } catch (ReflectiveOperationException failed) {
            throw new IllegalArgumentException(accessor + " failed.", failed);
        }
    }
}
