package io.millrace.eventhub.internal;

import io.millrace.functions.internal.FunctionDescription;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.spi.Binding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes the {@link AppDescription} that {@code millrace run} and {@code millrace doctor} read. */
public final class AppDescriptions {
    private AppDescriptions() {}

    /** {@code otherHubs} are those that the app sends to other than from a function. */
    public static AppDescription of(
            String name, List<FunctionDescription> functions, List<Binding> otherHubs, Map<String, String> settings) {
        Map<String, String> all = new TreeMap<>(Map.of(AppDescription.CHECK_SETTING, "false"));
        all.putAll(settings);
        return new AppDescription(
                name,
                functions.stream()
                        .flatMap(function -> function.triggered().stream())
                        .filter(function -> isToAHub(function.trigger()))
                        .map(function -> new AppDescription.Trigger(
                                function.name(),
                                hubName(function.trigger()),
                                function.trigger().attribute("consumerGroup")))
                        .toList(),
                Stream.concat(functions.stream().flatMap(FunctionDescription::allOutputs), otherHubs.stream())
                        .filter(AppDescriptions::isToAHub)
                        .map(AppDescriptions::hubName)
                        .distinct()
                        .toList(),
                functions.stream()
                        .flatMap(FunctionDescription::allBindings)
                        .filter(binding -> !isToAHub(binding))
                        .distinct()
                        .toList(),
                all);
    }

    public static boolean isToAHub(Binding binding) {
        return binding.kind().equals(Connections.KIND);
    }

    private static AppDescription.HubName hubName(Binding binding) {
        return new AppDescription.HubName(
                binding.attribute("connection"),
                binding.attribute("value"),
                !binding.attribute(Connections.ENTITY_PATH_WINS).isEmpty());
    }
}
