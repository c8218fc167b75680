package io.millrace.timer.deployment.internal;

import io.millrace.api.TimerTrigger;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.host.internal.records.TimerState;
import io.millrace.timer.internal.TimerBindings;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.nativeimage.NativeImageResourceBuildItem;

/** Plugs {@link TimerTrigger} into an app. */
class TimerProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-timer");
    }

    @BuildStep
    BindingAnnotationBuildItem annotation() {
        return new BindingAnnotationBuildItem(TimerTrigger.class, Role.TIMER_TRIGGER, TimerState.KIND, use -> {
            TimerBindings.mistakeIn(
                            use.binding().attribute("value"), use.binding().attribute("zone"))
                    .ifPresent(problem -> use.mistakes()
                            .add(use.method(), problem, "Write it as in \"0 */5 * * * *\", seconds first"));
            return use.binding();
        });
    }

    @BuildStep
    AdditionalBeanBuildItem bean() {
        return AdditionalBeanBuildItem.unremovableOf(TimerBindings.class);
    }

    @BuildStep
    NativeImageResourceBuildItem zones() {
        return new NativeImageResourceBuildItem("io/millrace/timer/internal/windows-zones.properties");
    }
}
