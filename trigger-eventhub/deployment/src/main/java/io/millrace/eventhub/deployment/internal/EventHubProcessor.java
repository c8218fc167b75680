package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.eventhub.internal.Connections;
import io.millrace.eventhub.internal.DrainOnShutdown;
import io.millrace.eventhub.internal.EventHubHost;
import io.millrace.eventhub.internal.HealthChecks;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.Binding;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.GeneratedResourceBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.ShutdownListenerBuildItem;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;

/** Plugs the Event Hubs annotations and host into an app. */
class EventHubProcessor {
    static final String FEATURE = "millrace-eventhub";

    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem(FEATURE);
    }

    @BuildStep
    List<BindingAnnotationBuildItem> annotations() {
        return List.of(
                new BindingAnnotationBuildItem(EventHubTrigger.class, Role.TRIGGER, Connections.KIND),
                new BindingAnnotationBuildItem(EventHubOutput.class, Role.OUTPUT, Connections.KIND));
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(Connections.class, EventHubHost.class, HealthChecks.class)
                .setUnremovable()
                .build();
    }

    /** Lets {@code millrace run} create the app's hubs before any instance has run. */
    @BuildStep
    GeneratedResourceBuildItem listHubs(List<FunctionBuildItem> functions) {
        String lines = functions.stream()
                .flatMap(function -> function.description().bindings())
                .filter(binding -> binding.kind().equals(Connections.KIND))
                .map(binding -> binding.attributes().get("connection") + " " + withDefaultsOfTheBuild(binding) + "\n")
                .distinct()
                .collect(joining());
        return new GeneratedResourceBuildItem("META-INF/millrace/hubs", lines.getBytes(UTF_8));
    }

    /** A hub's name, in which each placeholder has for its default what the app's own properties say. */
    private static String withDefaultsOfTheBuild(Binding binding) {
        return Binding.PLACEHOLDER
                .matcher(binding.attributes().getOrDefault("value", ""))
                .replaceAll(found -> Matcher.quoteReplacement("${" + found.group(1) + ":"
                        + ConfigProvider.getConfig()
                                .getOptionalValue(found.group(1), String.class)
                                .orElse(requireNonNullElse(found.group(2), ""))
                        + "}"));
    }

    @BuildStep
    ShutdownListenerBuildItem drainOnShutdown() {
        return new ShutdownListenerBuildItem(new DrainOnShutdown());
    }

    /** The SDK logs each failed request as an error, with a text that can quote its signature. We report them ourselves. */
    @BuildStep
    List<RunTimeConfigurationDefaultBuildItem> quietTheStorageSdk() {
        return Stream.of("com.azure.core.implementation.http", "com.azure.core.http", "com.azure.storage")
                .map(category -> new RunTimeConfigurationDefaultBuildItem(
                        "quarkus.log.category.\"" + category + "\".level", "OFF"))
                .toList();
    }
}
