package io.millrace.blob.deployment.internal;

import io.millrace.api.BlobInput;
import io.millrace.api.BlobOutput;
import io.millrace.api.CaptureFile;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.CaptureNotices;
import io.millrace.blob.internal.OpenFiles;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.deployment.internal.BodyTypeBuildItem;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import java.util.List;

/** Plugs the blob annotations and {@link CaptureFile} into an app. */
class BlobProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-blob");
    }

    @BuildStep
    List<BindingAnnotationBuildItem> annotations(BuildProducer<BodyTypeBuildItem> bodies) {
        bodies.produce(new BodyTypeBuildItem(CaptureFile.class));
        return List.of(
                new BindingAnnotationBuildItem(
                        BlobInput.class, Role.INPUT, BlobBindings.KIND, use -> new PathCheck(use).ofInput()),
                new BindingAnnotationBuildItem(
                        BlobOutput.class, Role.OUTPUT, BlobBindings.KIND, use -> new PathCheck(use).ofOutput()));
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(BlobBindings.class, CaptureNotices.class, OpenFiles.class)
                .setUnremovable()
                .build();
    }
}
