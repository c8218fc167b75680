package io.millrace.functions.internal;

import io.millrace.api.Ordering;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the build learned of a function.
 *
 * @param parameterTypes the erased types' names, by which the method is found again
 * @param outputs by parameter index, with the result's under {@link #RESULT}
 */
public record FunctionDescription(
        String name,
        String beanId,
        String className,
        String methodName,
        List<String> parameterTypes,
        Binding trigger,
        Ordering ordering,
        String key,
        Input input,
        Map<Integer, Binding> outputs) {
    public static final int RESULT = -1;

    /** The trigger and the outputs. */
    public Stream<Binding> bindings() {
        return Stream.concat(Stream.of(trigger), outputs.values().stream());
    }

    /**
     * The parameter that takes the events.
     *
     * @param batch whether it is a list
     * @param withMetadata whether each body comes inside an {@link Event}
     */
    public record Input(int index, boolean batch, boolean withMetadata) {}
}
