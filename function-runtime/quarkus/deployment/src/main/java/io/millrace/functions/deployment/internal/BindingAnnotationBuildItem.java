package io.millrace.functions.deployment.internal;

import io.millrace.functions.internal.Mistakes;
import io.millrace.spi.Binding;
import io.quarkus.builder.item.MultiBuildItem;
import java.lang.annotation.Annotation;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;

/**
 * An annotation that an extension serves. Its attributes become a {@link Binding}; a trigger's {@code name}, {@code
 * ordering} and {@code key} also describe the function.
 */
public final class BindingAnnotationBuildItem extends MultiBuildItem {
    public enum Role {
        /** A trigger with partitions, whose functions can have batches and state. */
        TRIGGER,
        /** A trigger that gives one message at a time. */
        MESSAGE_TRIGGER,
        /** A trigger whose functions need take no event, and otherwise take an {@link Occurrence}. */
        TIMER_TRIGGER,
        INPUT,
        OUTPUT;

        boolean isTrigger() {
            return this != INPUT && this != OUTPUT;
        }
    }

    /**
     * One use of an annotation.
     *
     * @param body the type of an event's body
     * @param value the type of the input, or of one output
     * @param many whether a call may give several outputs
     * @param numbered whether the function's events have partitions, sequence numbers and keys
     */
    public record Use(
            MethodInfo method,
            Binding binding,
            boolean batch,
            Type body,
            Type value,
            boolean many,
            boolean numbered,
            IndexView index,
            Mistakes mistakes) {}

    /** Adds what is wrong with a use to its mistakes, and gives the binding as the running app is to see it. */
    public interface Check {
        Binding apply(Use use);
    }

    final DotName annotation;
    final Role role;
    final String kind;
    final Check check;

    public BindingAnnotationBuildItem(Class<? extends Annotation> annotation, Role role, String kind) {
        this(annotation, role, kind, Use::binding);
    }

    public BindingAnnotationBuildItem(Class<? extends Annotation> annotation, Role role, String kind, Check check) {
        this.annotation = DotName.createSimple(annotation);
        this.role = role;
        this.kind = kind;
        this.check = check;
    }
}
