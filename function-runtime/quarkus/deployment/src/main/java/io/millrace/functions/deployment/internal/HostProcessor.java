package io.millrace.functions.deployment.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.functions.deployment.internal.FunctionsProcessor.RecordedFunctionsBuildItem;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.app.AppHost;
import io.millrace.functions.internal.app.AppRecorder;
import io.millrace.functions.internal.app.BuildFacts;
import io.millrace.functions.internal.app.DrainOnShutdown;
import io.millrace.functions.internal.app.HealthChecks;
import io.millrace.functions.internal.app.HostSettings;
import io.millrace.functions.internal.app.Storage;
import io.millrace.functions.internal.app.StorageWarmUp;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.SyntheticBeanBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.IsProduction;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.ExecutionTime;
import io.quarkus.deployment.annotations.Record;
import io.quarkus.deployment.builditem.ApplicationInfoBuildItem;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.ConfigDescriptionBuildItem;
import io.quarkus.deployment.builditem.PreInitRunnableBuildItem;
import io.quarkus.deployment.builditem.RemovedResourceBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.ShutdownListenerBuildItem;
import io.quarkus.deployment.metrics.MetricsCapabilityBuildItem;
import io.quarkus.deployment.pkg.builditem.CurateOutcomeBuildItem;
import io.quarkus.deployment.pkg.steps.NativeOrNativeSourcesBuild;
import io.quarkus.runtime.metrics.MetricsFactory;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.IndexView;

/** Plugs the host into an app, with its health checks, metrics and traces. */
class HostProcessor {
    private static final String WATCHERS = "io.millrace.functions.internal.watch";

    /** What makes an app run code of its own accord or for callers, which it cannot do at zero instances. */
    private static final Map<String, List<String>> NEEDS_AN_INSTANCE = new TreeMap<>(Map.of(
            "the app has scheduled methods",
            List.of(
                    "io.quarkus.scheduler.Scheduled",
                    "io.quarkus.scheduler.Scheduled$Schedules",
                    "org.springframework.scheduling.annotation.Scheduled"),
            "the app has HTTP routes",
            List.of(
                    "jakarta.ws.rs.Path",
                    "io.quarkus.vertx.web.Route",
                    "jakarta.servlet.annotation.WebServlet",
                    "org.springframework.web.bind.annotation.RestController",
                    "io.quarkus.grpc.GrpcService",
                    "io.quarkus.websockets.next.WebSocket",
                    "org.eclipse.microprofile.graphql.GraphQLApi")));

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(Storage.class, HostSettings.class, AppHost.class, HealthChecks.class)
                .setUnremovable()
                .build();
    }

    @BuildStep
    @Record(ExecutionTime.RUNTIME_INIT)
    List<SyntheticBeanBuildItem> recordFacts(
            RecordedFunctionsBuildItem recorded,
            ApplicationInfoBuildItem app,
            List<ConfigDescriptionBuildItem> settings,
            CombinedIndexBuildItem index,
            AppRecorder recorder) {
        BuildFacts build = new BuildFacts(
                app.getName(),
                UUID.randomUUID().toString().substring(0, 8),
                keepsRunning(index.getIndex()),
                ours(settings));
        return List.of(
                bean(Functions.class, recorded.functions),
                bean(BuildFacts.class, recorder.checkSettings(build, recorded.functions)));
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
     * The JVM keeps a signed jar's classes out of an AOT cache, and checks the signature at each start, which takes a second for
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

    @BuildStep(onlyIf = IsProduction.class, onlyIfNot = NativeOrNativeSourcesBuild.class)
    @Record(ExecutionTime.STATIC_INIT)
    void prepareTraining(AppRecorder recorder) {
        recorder.prepareTraining();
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

    private static <T> SyntheticBeanBuildItem bean(Class<T> type, Supplier<T> supplier) {
        return SyntheticBeanBuildItem.configure(type)
                .scope(Singleton.class)
                .setRuntimeInit()
                .unremovable()
                .supplier(supplier)
                .done();
    }

    private static List<String> ours(List<ConfigDescriptionBuildItem> settings) {
        return settings.stream()
                .map(ConfigDescriptionBuildItem::getPropertyName)
                .filter(name -> name.startsWith("millrace") && !name.endsWith("]"))
                .sorted()
                .toList();
    }

    private static String keepsRunning(IndexView index) {
        return NEEDS_AN_INSTANCE.keySet().stream()
                .filter(reason -> requireNonNull(NEEDS_AN_INSTANCE.get(reason)).stream()
                        .flatMap(annotation -> index.getAnnotations(annotation).stream())
                        .anyMatch(HostProcessor::isTheAppsOwn))
                .collect(joining(", and "));
    }

    /** A REST client has a path too, and so have some of Quarkus' own classes. */
    private static boolean isTheAppsOwn(AnnotationInstance annotation) {
        ClassInfo type = switch (annotation.target().kind()) {
            case CLASS -> annotation.target().asClass();
            case METHOD -> annotation.target().asMethod().declaringClass();
            default -> null;
        };
        return type != null
                && !type.hasDeclaredAnnotation("org.eclipse.microprofile.rest.client.inject.RegisterRestClient")
                && !type.name().toString().matches("(io\\.quarkus|io\\.smallrye|org\\.jboss)\\..*");
    }
}
