package io.millrace.functions.deployment.internal;

import io.millrace.functions.internal.FunctionDescription;
import io.quarkus.builder.item.MultiBuildItem;
import java.util.Optional;
import org.jboss.jandex.MethodInfo;

/** A function that has been checked. Any reader of annotations or settings may produce one. */
public final class FunctionBuildItem extends MultiBuildItem {
    private final Optional<MethodInfo> method;
    private final FunctionDescription description;

    public FunctionBuildItem(Optional<MethodInfo> method, FunctionDescription description) {
        this.method = method;
        this.description = description;
    }

    public FunctionDescription description() {
        return description;
    }

    /** Empty for a channel. */
    public Optional<MethodInfo> method() {
        return method;
    }
}
