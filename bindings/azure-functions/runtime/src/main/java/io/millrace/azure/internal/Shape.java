package io.millrace.azure.internal;

import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A parameter's type, without the {@code Optional} that may be around it.
 *
 * @param element the type of its elements, if it is an array or a list
 */
record Shape(boolean optional, Type type, Class<?> raw, Optional<Type> element) {
    static Shape of(Type declared) {
        boolean optional = TypeToken.get(declared).getRawType() == Optional.class;
        Type type = optional ? argument(declared) : declared;
        Class<?> raw = TypeToken.get(type).getRawType();
        Type element = type instanceof GenericArrayType array
                ? array.getGenericComponentType()
                : raw.isArray()
                        ? raw.getComponentType()
                        : raw != Object.class
                                        && Iterable.class.isAssignableFrom(raw)
                                        && raw.isAssignableFrom(ArrayList.class)
                                ? argument(type)
                                : null;
        return new Shape(optional, type, raw, Optional.ofNullable(element));
    }

    @Nullable
    Object wrap(@Nullable Object value) {
        return optional ? Optional.ofNullable(value) : value;
    }

    /** The array or list of these elements. */
    Object of(List<? extends @Nullable Object> elements) {
        if (!raw.isArray()) {
            return new ArrayList<>(elements);
        }
        Object array = Array.newInstance(raw.getComponentType(), elements.size());
        if (array instanceof Object[] objects) {
            return elements.toArray(objects);
        }
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
        }
        return array;
    }

    static Type argument(Type type) {
        Type argument = type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[0] : Object.class;
        // Kotlin's List<T> is Java's List<? extends T>.
        return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
    }
}
