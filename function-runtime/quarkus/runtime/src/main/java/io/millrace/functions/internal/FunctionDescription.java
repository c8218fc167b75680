package io.millrace.functions.internal;

import io.millrace.api.Event;
import io.millrace.api.Ordering;
import io.millrace.spi.Binding;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the build learned of a function.
 *
 * @param model the {@link ProgrammingModel} that calls it
 * @param beanId empty unless it is a bean's method
 * @param parameterTypes the erased types' names, by which the method is found again
 * @param inputs by parameter index
 * @param outputs by parameter index, with the result's under {@link #RESULT}
 * @param stateful for a {@code @Stateful} class, all of its methods; the rest is then about its first trigger
 * @param routes if several methods share the trigger by their {@code when}, all of those; the rest is then about the first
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
        Map<Integer, Binding> outputs,
        Optional<StatefulDescription> stateful,
        List<FunctionDescription> routes) {
    public static final String BEAN_MODEL = "bean";
    public static final int RESULT = -1;

    /** A trigger has this attribute if each call must find the outputs of the one before it written. */
    public static final String READS_ITS_OUTPUTS = "readsItsOutputs";

    /** A trigger has this attribute if its events are to take effect once. */
    public static final String EXACTLY_ONCE = "exactlyOnce";

    /** A trigger has this attribute if its method's transactions are to take effect once too. */
    public static final String RECEIPTS = "receipts";

    /** A checkpoint cannot say which of an event's elements are finished, so a function that splits them commits too. */
    public boolean exactlyOnce() {
        return stateful.isPresent()
                || trigger.attributes().containsKey(EXACTLY_ONCE)
                || !trigger.attribute("split").isEmpty();
    }

    /** One for each of its methods. */
    public List<FunctionDescription> parts() {
        return stateful.map(whole -> whole.members().stream()
                        .map(StatefulDescription.Member::method)
                        .toList())
                .orElse(routes.isEmpty() ? List.of(this) : routes);
    }

    /** One for each of its triggers. Several are a join. */
    public List<FunctionDescription> triggered() {
        return stateful.map(whole -> whole.members(StatefulDescription.Role.TRIGGER).stream()
                        .map(StatefulDescription.Member::method)
                        .toList())
                .orElse(List.of(this));
    }

    public Stream<Binding> allOutputs() {
        return parts().stream().flatMap(part -> part.outputs.values().stream());
    }

    /** Its triggers, inputs and outputs. */
    public Stream<Binding> allBindings() {
        return Stream.of(
                        triggered().stream().map(FunctionDescription::trigger),
                        parts().stream().flatMap(part -> part.inputs.values().stream()),
                        allOutputs())
                .flatMap(some -> some);
    }

    /** Tells its method from all others of the app. */
    public String signature() {
        return className + "#" + methodName + parameterTypes;
    }

    public FunctionDescription with(StatefulDescription whole) {
        return new FunctionDescription(
                name,
                model,
                beanId,
                className,
                methodName,
                parameterTypes,
                trigger,
                Ordering.KEY,
                key,
                input,
                inputs,
                outputs,
                Optional.of(whole),
                routes);
    }

    public FunctionDescription routing(String named, List<FunctionDescription> all) {
        return new FunctionDescription(
                named,
                model,
                beanId,
                className,
                methodName,
                parameterTypes,
                trigger,
                ordering,
                key,
                input,
                inputs,
                outputs,
                stateful,
                all);
    }

    /** Its class is not initialised by this. */
    public Method method() {
        return method(methodName, parameterTypes);
    }

    public Method method(ClassLoader loader) {
        return method(methodName, parameterTypes, loader);
    }

    /** Another method of its class. */
    Method method(String named, List<String> taking) {
        return method(named, taking, Thread.currentThread().getContextClassLoader());
    }

    private Method method(String named, List<String> taking, ClassLoader loader) {
        try {
            return Arrays.stream(Class.forName(className, false, loader).getDeclaredMethods())
                    .filter(candidate ->
                            !candidate.isBridge() && candidate.getName().equals(named))
                    .filter(candidate -> Arrays.stream(candidate.getParameterTypes())
                            .map(Class::getName)
                            .toList()
                            .equals(taking))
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
    public record Input(int index, boolean batch, boolean withMetadata) {
        /** For a method that is called for no event. */
        public static final Input NONE = new Input(-1, false, false);
    }
}
