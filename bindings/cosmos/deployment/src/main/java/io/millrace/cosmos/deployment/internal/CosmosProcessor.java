package io.millrace.cosmos.deployment.internal;

import io.millrace.api.CosmosOutput;
import io.millrace.cosmos.internal.CosmosBindings;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.IndexDependencyBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveClassBuildItem;
import io.quarkus.deployment.pkg.steps.NativeOrNativeSourcesBuild;
import java.util.regex.Pattern;

/** Plugs {@link CosmosOutput} into an app. */
class CosmosProcessor {
    /** What the SDK makes of JSON, and writes as JSON. */
    private static final Pattern REFLECTED =
            Pattern.compile("com\\.azure\\.cosmos\\.(models|implementation(\\.(routing|query|batch))?)\\.[\\w$]+");

    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-cosmos");
    }

    @BuildStep
    BindingAnnotationBuildItem annotation() {
        return new BindingAnnotationBuildItem(CosmosOutput.class, Role.OUTPUT, CosmosBindings.KIND);
    }

    @BuildStep
    AdditionalBeanBuildItem bean() {
        return AdditionalBeanBuildItem.unremovableOf(CosmosBindings.class);
    }

    /** The SDK logs each failed request with its headers. We report them ourselves. */
    @BuildStep
    RunTimeConfigurationDefaultBuildItem quietTheSdk() {
        return new RunTimeConfigurationDefaultBuildItem("quarkus.log.category.\"com.azure.cosmos\".level", "OFF");
    }

    @BuildStep(onlyIf = NativeOrNativeSourcesBuild.class)
    IndexDependencyBuildItem index() {
        return new IndexDependencyBuildItem("com.azure", "azure-cosmos");
    }

    @BuildStep(onlyIf = NativeOrNativeSourcesBuild.class)
    ReflectiveClassBuildItem register(CombinedIndexBuildItem index) {
        return ReflectiveClassBuildItem.builder(index.getIndex().getKnownClasses().stream()
                        .map(type -> type.name().toString())
                        .filter(REFLECTED.asMatchPredicate())
                        .toArray(String[]::new))
                .methods()
                .fields()
                .build();
    }
}
