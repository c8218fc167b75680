package io.millrace.queue.deployment.internal;

import io.millrace.api.QueueOutput;
import io.millrace.api.QueueTrigger;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.queue.internal.QueueBindings;
import io.millrace.queue.internal.QueueSource;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.IndexDependencyBuildItem;
import io.quarkus.deployment.pkg.steps.NativeOrNativeSourcesBuild;
import java.util.List;

/** Plugs {@link QueueTrigger} and {@link QueueOutput} into an app. */
class QueueProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-queue");
    }

    @BuildStep
    List<BindingAnnotationBuildItem> annotations() {
        return List.of(
                new BindingAnnotationBuildItem(QueueTrigger.class, Role.MESSAGE_TRIGGER, QueueSource.KIND),
                new BindingAnnotationBuildItem(QueueOutput.class, Role.OUTPUT, QueueSource.KIND));
    }

    @BuildStep
    AdditionalBeanBuildItem bean() {
        return AdditionalBeanBuildItem.unremovableOf(QueueBindings.class);
    }

    /** The hubs' extension registers what it finds of Azure's clients in the index. */
    @BuildStep(onlyIf = NativeOrNativeSourcesBuild.class)
    IndexDependencyBuildItem index() {
        return new IndexDependencyBuildItem("com.azure", "azure-storage-queue");
    }
}
