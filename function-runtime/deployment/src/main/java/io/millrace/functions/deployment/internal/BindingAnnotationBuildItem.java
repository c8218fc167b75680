package io.millrace.functions.deployment.internal;

import io.quarkus.builder.item.MultiBuildItem;
import java.lang.annotation.Annotation;
import org.jboss.jandex.DotName;

/**
 * An annotation that an extension serves. Its attributes become a {@link Binding}; a trigger's {@code name}, {@code
 * ordering} and {@code key} also describe the function.
 */
public final class BindingAnnotationBuildItem extends MultiBuildItem {
    public enum Role {
        TRIGGER,
        OUTPUT
    }

    final DotName annotation;
    final Role role;
    final String kind;

    public BindingAnnotationBuildItem(Class<? extends Annotation> annotation, Role role, String kind) {
        this.annotation = DotName.createSimple(annotation);
        this.role = role;
        this.kind = kind;
    }
}
