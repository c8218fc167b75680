package io.millrace.eventhub.deployment.internal;

import io.millrace.access.internal.Settings;
import io.millrace.eventhub.internal.AppDescriptions;
import io.millrace.functions.deployment.internal.DescribedSettingsBuildItem;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.store.internal.Stores;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.ApplicationInfoBuildItem;
import io.quarkus.deployment.builditem.GeneratedResourceBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;

/** Writes the {@link AppDescription} that {@code millrace run} and {@code millrace doctor} read. */
class DescriptionProcessor {
    /** From here up, a setting is the build machine's and not the app's. */
    private static final int ENVIRONMENT_ORDINAL = 295;

    @BuildStep
    GeneratedResourceBuildItem describe(
            ApplicationInfoBuildItem app,
            List<FunctionBuildItem> functions,
            List<HubUseBuildItem> others,
            List<DescribedSettingsBuildItem> described)
            throws IOException {
        List<FunctionDescription> descriptions =
                functions.stream().map(FunctionBuildItem::description).toList();
        Map<String, String> settings = new TreeMap<>();
        described.forEach(item -> settings.putAll(item.settings()));
        Stream.of(
                        Stream.of(Stores.CONTAINER_SETTING, "millrace.transport"),
                        descriptions.stream()
                                .flatMap(function -> Stream.of("enabled", "start", "replaces", "legacy-prefix")
                                        .map(key -> "millrace.functions." + function.name() + "." + key)),
                        Stream.concat(
                                        HubUseBuildItem.all(functions, others)
                                                .flatMap(binding -> binding.attributes().values().stream()),
                                        descriptions.stream()
                                                .flatMap(FunctionDescription::allBindings)
                                                .map(binding -> binding.attribute("connection")))
                                .flatMap(text -> Settings.PLACEHOLDER
                                        .matcher(text)
                                        .results()
                                        .map(found -> found.group(1))))
                .flatMap(names -> names)
                .map(ConfigProvider.getConfig()::getConfigValue)
                .filter(value -> value.getValue() != null
                        && value.getSourceOrdinal() > 0
                        && value.getSourceOrdinal() < ENVIRONMENT_ORDINAL)
                .forEach(value -> settings.put(value.getName(), value.getValue()));
        return new GeneratedResourceBuildItem(
                AppDescription.RESOURCE,
                AppDescriptions.of(
                                app.getName(),
                                descriptions,
                                others.stream().map(use -> use.binding).toList(),
                                settings)
                        .toJson());
    }

    @BuildStep
    List<RunTimeConfigurationDefaultBuildItem> declare(List<DescribedSettingsBuildItem> described) {
        return described.stream()
                .flatMap(item -> item.settings().entrySet().stream())
                .map(setting -> new RunTimeConfigurationDefaultBuildItem(setting.getKey(), setting.getValue()))
                .toList();
    }
}
