package io.millrace.functions.deployment.internal;

import io.millrace.functions.internal.FunctionDescription;
import io.quarkus.builder.item.MultiBuildItem;
import org.jboss.jandex.MethodInfo;

/** A function whose signature has been checked. */
public final class FunctionBuildItem extends MultiBuildItem {
    final MethodInfo method;
    private final FunctionDescription description;

    FunctionBuildItem(MethodInfo method, FunctionDescription description) {
        this.method = method;
        this.description = description;
    }

    public FunctionDescription description() {
        return description;
    }
}
