package io.millrace.eventhub.deployment.internal;

import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.spi.Binding;
import io.quarkus.builder.item.MultiBuildItem;
import java.util.List;
import java.util.stream.Stream;

/** A hub that the app sends to other than from a function, so that the local hub and the command line know of it. */
public final class HubUseBuildItem extends MultiBuildItem {
    final Binding binding;

    public HubUseBuildItem(Binding binding) {
        this.binding = binding;
    }

    /** Every binding to a hub that is no trigger. */
    static Stream<Binding> outputs(List<FunctionBuildItem> functions, List<HubUseBuildItem> others) {
        return Stream.concat(
                        functions.stream()
                                .flatMap(function -> function.description().allOutputs()),
                        others.stream().map(use -> use.binding))
                .filter(binding -> binding.kind().equals(Connections.KIND));
    }

    static Stream<Binding> all(List<FunctionBuildItem> functions, List<HubUseBuildItem> others) {
        return Stream.concat(
                        functions.stream()
                                .flatMap(function -> function.description().triggered().stream())
                                .map(FunctionDescription::trigger),
                        outputs(functions, others))
                .filter(binding -> binding.kind().equals(Connections.KIND));
    }
}
