package io.millrace.functions.deployment.internal;

import io.millrace.api.Event;
import io.millrace.api.Invocation;
import io.millrace.api.MapState;
import io.millrace.api.Occurrence;
import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import io.millrace.api.State;
import io.millrace.api.Timers;
import io.millrace.api.Window;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.FunctionDescription.Input;
import io.millrace.functions.internal.Mistakes;
import io.millrace.spi.Binding;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;
import org.jboss.jandex.VoidType;

/** Checks the form of a function's method, and says which parameter takes the events. */
record Signature(
        MethodInfo method, Set<Integer> boundInputs, Set<Integer> boundOutputs, Role trigger, Mistakes mistakes) {
    private static final String INPUT_FORMS = "T, Event<T>, List<T> or List<Event<T>>";
    private static final Set<String> ASYNC = names(Uni.class, CompletionStage.class, CompletableFuture.class);
    private static final Set<String> CONTAINERS = names(List.class, ArrayList.class, Optional.class);
    private static final Set<String> ABOUT_STATE =
            names(State.class, MapState.class, Timers.class, io.millrace.api.Timer.class, Window.class);
    private static final Set<String> LAZY =
            names(Multi.class, Flow.Publisher.class, Future.class, Stream.class, Iterator.class);

    /** The result means nothing if a mistake was added. A method that is called for no event must take none. */
    Input check(boolean takesEvents) {
        if (Modifier.isPrivate(method.flags()) || Modifier.isStatic(method.flags())) {
            mistakes.add(
                    method, "is private or static, so it cannot be called as a bean's method", "Remove that modifier");
        }
        checkResult();
        List<Integer> inputs = new ArrayList<>();
        for (int i = 0; i < method.parametersCount(); i++) {
            if (isInput(i)) {
                inputs.add(i);
            }
        }
        if (!takesEvents) {
            inputs.forEach(index -> mistakes.add(
                    method,
                    "takes " + method.parameterType(index) + ", but is called for no event",
                    "Keep what it needs in a State, and inject any beans into its class"));
            return Input.NONE;
        }
        if (trigger == Role.TIMER_TRIGGER) {
            return occurrence(inputs);
        }
        if (inputs.size() != 1) {
            mistakes.add(
                    method,
                    inputs.isEmpty()
                            ? "has no parameter for its events"
                            : "has " + inputs.size() + " parameters that could take its events",
                    "Give it exactly one " + INPUT_FORMS + ", and inject any beans into its class");
            return new Input(0, false, false);
        }
        return input(inputs.getFirst());
    }

    Type body(Input input) {
        Type parameter = input.index() >= 0 && input.index() < method.parametersCount()
                ? method.parameterType(input.index())
                : VoidType.VOID;
        Type element = input.batch() ? argument(parameter) : parameter;
        return input.withMetadata() ? argument(element) : element;
    }

    /** Describes the binding of a parameter, or of the result, to its extension. */
    BindingAnnotationBuildItem.Use use(int position, Binding binding, Input input, IndexView index) {
        Type declared = position == FunctionDescription.RESULT ? method.returnType() : method.parameterType(position);
        if (boundInputs.contains(position)) {
            return new BindingAnnotationBuildItem.Use(
                    method,
                    binding,
                    input.batch(),
                    body(input),
                    declared,
                    false,
                    trigger == Role.TRIGGER,
                    index,
                    mistakes);
        }
        Type result = isAny(declared, ASYNC) ? argument(declared) : declared;
        boolean wrapped = isAny(result, CONTAINERS) || is(result, Output.class);
        Type value = wrapped ? argument(result) : result;
        return new BindingAnnotationBuildItem.Use(
                method,
                binding,
                input.batch(),
                body(input),
                is(value, OutputEvent.class) ? argument(value) : value,
                wrapped && !is(result, Optional.class),
                trigger == Role.TRIGGER,
                index,
                mistakes);
    }

    /** Whether only a method of a {@code @Stateful} class can take it. */
    static boolean isAboutState(Type type) {
        return isAny(type, ABOUT_STATE);
    }

    private boolean isInput(int index) {
        Type type = method.parameterType(index);
        boolean isOutput = is(type, Output.class);
        if (isOutput && !boundOutputs.contains(index)) {
            mistakes.add(
                    method,
                    "has an Output as parameter " + (index + 1) + " that goes nowhere",
                    "Give the parameter an output annotation that says where");
        } else if (!isOutput && boundOutputs.contains(index)) {
            mistakes.add(
                    method,
                    "has an output annotation on parameter " + (index + 1) + ", which is not an Output",
                    "Make its type Output<T>");
        }
        return !isOutput
                && !boundInputs.contains(index)
                && !boundOutputs.contains(index)
                && !is(type, Invocation.class)
                && !isAboutState(type);
    }

    private Input occurrence(List<Integer> inputs) {
        if (inputs.size() > 1
                || inputs.stream().anyMatch(index -> !is(method.parameterType(index), Occurrence.class))) {
            mistakes.add(
                    method,
                    "has a parameter that a timer cannot give",
                    "Take at most one Occurrence, and inject any beans into its class");
        }
        return inputs.isEmpty() ? Input.NONE : new Input(inputs.getFirst(), false, false);
    }

    private Input input(int index) {
        Type type = method.parameterType(index);
        boolean batch = is(type, List.class);
        if (batch && trigger != Role.TRIGGER) {
            mistakes.add(
                    method,
                    "takes a list, but its trigger has no batches",
                    "Take T or Event<T>, or T[] for a message that is a JSON array");
        }
        Type element = batch ? argument(type) : type;
        boolean withMetadata = is(element, Event.class);
        Type body = withMetadata ? argument(element) : element;
        body = is(body, Optional.class) ? argument(body) : body;
        if (body.kind() == Type.Kind.VOID || body.kind() == Type.Kind.TYPE_VARIABLE) {
            mistakes.add(
                    method,
                    "takes " + type + ", which does not say what a body is",
                    "Name the body's type, as in List<String> or Event<byte[]>");
        } else if (is(body, jakarta.enterprise.event.Event.class)) {
            mistakes.add(method, "takes CDI's Event", "Import io.millrace.api.Event instead");
        } else if (is(body, Optional.class) || isAny(body, ASYNC) || isAny(body, LAZY) || mentionsEvent(body)) {
            mistakes.add(method, "takes " + type + ", which is no form of input", "Take " + INPUT_FORMS);
        }
        return new Input(index, batch, withMetadata);
    }

    private void checkResult() {
        Type declared = method.returnType();
        Type result = isAny(declared, ASYNC) ? argument(declared) : declared;
        Type value = isAny(result, CONTAINERS) ? argument(result) : result;
        boolean nothing = result.kind() == Type.Kind.VOID || is(result, Void.class);
        boolean bound = boundOutputs.contains(FunctionDescription.RESULT);
        if (isAny(value, LAZY)
                || isAny(value, ASYNC)
                || isAny(value, CONTAINERS)
                || mentionsEvent(value)
                || (!is(value, OutputEvent.class) && mentions(value, OutputEvent.class))) {
            mistakes.add(
                    method,
                    "returns " + declared + ", which is no form of result",
                    "Return T, Optional<T> or List<T>, where T may be an OutputEvent, or a Uni or CompletionStage of these");
        } else if (nothing && bound) {
            mistakes.add(
                    method,
                    "has an output annotation but returns nothing",
                    "Return the output, or move the annotation to an Output<T> parameter");
        } else if (!nothing && !bound) {
            mistakes.add(
                    method,
                    "returns " + declared + ", which would be dropped",
                    "Give the method an output annotation that says where it goes, or return void or Uni<Void>");
        }
    }

    /** A generic type's argument, or void if it is raw or {@code ?}. */
    private static Type argument(Type type) {
        Type argument = type.kind() == Type.Kind.PARAMETERIZED_TYPE
                ? type.asParameterizedType().arguments().getFirst()
                : VoidType.VOID;
        if (argument.kind() != Type.Kind.WILDCARD_TYPE) {
            return argument;
        }
        Type bound = argument.asWildcardType().extendsBound();
        return is(bound, Object.class) ? VoidType.VOID : bound;
    }

    private static boolean mentionsEvent(Type type) {
        return mentions(type, Event.class);
    }

    private static boolean mentions(Type type, Class<?> wanted) {
        return switch (type.kind()) {
            case ARRAY -> mentions(type.asArrayType().elementType(), wanted);
            case PARAMETERIZED_TYPE ->
                is(type, wanted)
                        || type.asParameterizedType().arguments().stream()
                                .anyMatch(argument -> mentions(argument, wanted));
            default -> is(type, wanted);
        };
    }

    static boolean is(Type type, Class<?> wanted) {
        return type.name().toString().equals(wanted.getName());
    }

    private static boolean isAny(Type type, Set<String> names) {
        return names.contains(type.name().toString());
    }

    private static Set<String> names(Class<?>... types) {
        return Arrays.stream(types).map(Class::getName).collect(Collectors.toUnmodifiableSet());
    }
}
