package io.millrace.functions.internal;

import io.millrace.api.Event;
import io.millrace.api.Ordering;
import io.millrace.spi.Binding;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What the build learned of a function.
 *
 * @param model the {@link ProgrammingModel} that calls it
 * @param beanId empty unless it is a bean's method
 * @param parameterTypes the erased types' names, by which the method is found again
 * @param inputs by parameter index
 * @param outputs by parameter index, with the result's under {@link #RESULT}
 */
public record FunctionDescription(
        String name,
        String model,
        String beanId,
        String className,
        String methodName,
        List<String> parameterTypes,
        Binding trigger,
        Ordering ordering,
        String key,
        Input input,
        Map<Integer, Binding> inputs,
        Map<Integer, Binding> outputs) {
    public static final String BEAN_MODEL = "bean";
    public static final int RESULT = -1;

    /** A trigger has this attribute if each call must find the outputs of the one before it written. */
    public static final String READS_ITS_OUTPUTS = "readsItsOutputs";

    /** Its class is not initialised by this. */
    public Method method() {
        try {
            return Arrays.stream(Class.forName(
                                    className, false, Thread.currentThread().getContextClassLoader())
                            .getDeclaredMethods())
                    .filter(candidate ->
                            !candidate.isBridge() && candidate.getName().equals(methodName))
                    .filter(candidate -> Arrays.stream(candidate.getParameterTypes())
                            .map(Class::getName)
                            .toList()
                            .equals(parameterTypes))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The parameter that takes the events.
     *
     * @param batch whether it is a list
     * @param withMetadata whether each body comes inside an {@link Event}
     */
    public record Input(int index, boolean batch, boolean withMetadata) {}
}
