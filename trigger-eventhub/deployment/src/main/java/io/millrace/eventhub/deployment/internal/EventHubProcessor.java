package io.millrace.eventhub.deployment.internal;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.eventhub.internal.Connections;
import io.millrace.eventhub.internal.DrainOnShutdown;
import io.millrace.eventhub.internal.EventHubHost;
import io.millrace.eventhub.internal.HealthChecks;
import io.millrace.eventhub.internal.HostSettings;
import io.millrace.eventhub.internal.StorageWarmUp;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.IsProduction;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.PreInitRunnableBuildItem;
import io.quarkus.deployment.builditem.RemovedResourceBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.ShutdownListenerBuildItem;
import io.quarkus.deployment.metrics.MetricsCapabilityBuildItem;
import io.quarkus.deployment.pkg.builditem.CurateOutcomeBuildItem;
import io.quarkus.deployment.pkg.steps.NativeOrNativeSourcesBuild;
import io.quarkus.runtime.metrics.MetricsFactory;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;

/** Plugs the Event Hubs annotations and host into an app. */
class EventHubProcessor {
    static final String FEATURE = "millrace-eventhub";
    private static final String WATCHERS = "io.millrace.eventhub.internal.watch";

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
                .addBeanClasses(Connections.class, HostSettings.class, EventHubHost.class, HealthChecks.class)
                .setUnremovable()
                .build();
    }

    /** By name, since loading either class would fail without its library. */
    @BuildStep
    void watchers(
            Capabilities capabilities,
            Optional<MetricsCapabilityBuildItem> metrics,
            BuildProducer<AdditionalBeanBuildItem> beans) {
        if (metrics.filter(present -> present.metricsSupported(MetricsFactory.MICROMETER))
                .isPresent()) {
            beans.produce(AdditionalBeanBuildItem.unremovableOf(WATCHERS + ".Meters"));
        }
        if (capabilities.isPresent(Capability.OPENTELEMETRY_TRACER)
                && Stream.of("quarkus.otel.enabled", "quarkus.otel.traces.enabled")
                        .allMatch(name -> ConfigProvider.getConfig()
                                .getOptionalValue(name, Boolean.class)
                                .orElse(true))) {
            beans.produce(AdditionalBeanBuildItem.unremovableOf(WATCHERS + ".Spans"));
        }
    }

    /**
     * The JVM keeps a signed jar's classes out of an AOT cache, and checks the signature at each start, which took a second for
     * Azure's. Quarkus copies a jar without its signature if anything at all is to be removed from it.
     */
    @BuildStep(onlyIf = IsProduction.class)
    List<RemovedResourceBuildItem> unsignAzuresJars(CurateOutcomeBuildItem app) {
        return app.getApplicationModel().getRuntimeDependencies().stream()
                .filter(jar -> jar.getGroupId().equals("com.azure"))
                .map(jar -> new RemovedResourceBuildItem(
                        jar.getKey(), Set.of("META-INF/MSFTSIG.SF", "META-INF/MSFTSIG.RSA")))
                .toList();
    }

    @BuildStep(onlyIf = IsProduction.class, onlyIfNot = NativeOrNativeSourcesBuild.class)
    PreInitRunnableBuildItem warmUpStorage() {
        return PreInitRunnableBuildItem.runnable(StorageWarmUp.class.getName());
    }

    @BuildStep
    ShutdownListenerBuildItem drainOnShutdown() {
        return new ShutdownListenerBuildItem(new DrainOnShutdown());
    }

    /** The SDK logs each failed request as an error, with a text that can quote its signature. We report them ourselves. */
    @BuildStep
    List<RunTimeConfigurationDefaultBuildItem> quietTheStorageSdk() {
        return Stream.of(
                        "com.azure.core.implementation.http",
                        "com.azure.core.http",
                        "com.azure.storage",
                        "com.azure.identity",
                        "com.azure.core.credential",
                        "com.azure.core.implementation.AccessTokenCache",
                        "com.microsoft.aad")
                .map(category -> new RunTimeConfigurationDefaultBuildItem(
                        "quarkus.log.category.\"" + category + "\".level", "OFF"))
                .toList();
    }
}
