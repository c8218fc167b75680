package io.millrace.functions.deployment.internal;

import io.millrace.functions.internal.FunctionDescription;
import io.quarkus.builder.item.MultiBuildItem;
import java.util.List;
import java.util.Optional;
import org.jboss.jandex.MethodInfo;

/** A function that has been checked. Any reader of annotations or settings may produce one. */
public final class FunctionBuildItem extends MultiBuildItem {
    private final List<MethodInfo> methods;
    private final FunctionDescription description;

    public FunctionBuildItem(Optional<MethodInfo> method, FunctionDescription description) {
        this(method.stream().toList(), description);
    }

    /** {@code methods} are those of {@link FunctionDescription#parts}, and then any others that it calls. */
    FunctionBuildItem(List<MethodInfo> methods, FunctionDescription description) {
        this.methods = methods;
        this.description = description;
    }

    List<MethodInfo> methods() {
        return methods;
    }

    public FunctionDescription description() {
        return description;
    }

    /** Empty for a channel. */
    public Optional<MethodInfo> method() {
        return methods.stream().findFirst();
    }
}
